//! The web player, which `paperstage pack --web` puts in a page.

/// Tells `pack --web` that this player has only the built-in steps and models.
#[cfg(target_arch = "wasm32")]
#[allow(unsafe_code, reason = "a section of a WebAssembly module is only data")]
#[unsafe(link_section = "paperstage.stock")]
#[used]
static STOCK: [u8; 1] = [1];

fn main() -> std::process::ExitCode {
    paperstage::main(paperstage::Registry::new())
}
