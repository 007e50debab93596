//! Takes the Linux part of SDL's gamepad database out of SDL's source, for `host/desktop/pads/linux` to include.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    #[cfg(feature = "desktop")]
    write_gamepad_database();
}

/// The database is a C header with a section for each system, and a string on each line for each gamepad.
#[cfg(feature = "desktop")]
fn write_gamepad_database() {
    use std::path::Path;
    use std::{env, fs};

    let header = Path::new(sdl3_src::SOURCE_DIR).join("src/joystick/SDL_gamepad_db.h");
    let header = fs::read_to_string(header).expect("SDL's source holds its gamepad database");
    let section = header
        .lines()
        .skip_while(|line| !(line.starts_with("#if") && line.contains("SDL_JOYSTICK_LINUX")))
        .take_while(|line| !line.starts_with("#endif"));
    let mappings: Vec<&str> = section.filter_map(|line| line.split('"').nth(1)).collect();
    assert!(!mappings.is_empty(), "SDL's gamepad database has no section for Linux");
    let folder = env::var_os("OUT_DIR").expect("Cargo names a folder for the output");
    fs::write(Path::new(&folder).join("gamepads.txt"), mappings.join("\n"))
        .expect("the output can be written");
}
