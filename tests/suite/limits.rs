//! Large games through the command: what is refused at a limit, and what is still said of many mistakes.

use crate::process::Project;

/// A PNG that states a size and holds no pixels, so that decoding it fails. `mark` makes it a file of its own.
fn hollow_png(side: u32, mark: u8) -> Vec<u8> {
    let chunk = |tag: &[u8], body: &[u8]| [&(body.len() as u32).to_be_bytes(), tag, body, &[0; 4]].concat();
    let head = [&side.to_be_bytes()[..], &side.to_be_bytes(), &[8, 0, 0, 0, 0]].concat();
    [b"\x89PNG\r\n\x1a\n".to_vec(), chunk(b"IHDR", &head), chunk(b"IDAT", &[mark]), chunk(b"IEND", &[])]
        .concat()
}

/// What `check` says of so many images of 256 MiB each.
fn check_images(count: u8) -> String {
    let project = Project::of(&(0..count).map(|n| format!("[a{n}]\nimage = p{n}.png\n")).collect::<String>());
    (0..count).for_each(|n| project.write(&format!("assets/p{n}.png"), hollow_png(8192, n)));
    project.run("check --format json").stdout
}

#[test]
fn too_many_pixels_are_refused_before_any_is_decoded() {
    let said = check_images(5);
    assert!(said.lines().count() == 1 && said.contains("`p4.png`") && said.contains("1 GiB"), "{said}");
    // Within the limit, each is decoded after all.
    let said = check_images(4);
    assert_eq!(said.lines().filter(|line| line.contains("damaged")).count(), 4, "{said}");
}

#[test]
fn too_many_parts_are_refused_before_any_is_compiled() {
    let script = "nope,".repeat(101_000);
    let project =
        Project::of(&(0..10).map(|n| format!("[a{n}]\nscript = {script}nope\n")).collect::<String>());
    let said = project.run("check --format json").stdout;
    assert!(said.lines().count() == 1 && said.contains("6,000,000 parts"), "{said}");
}

#[test]
#[ignore = "needs an optimised build, or half a minute"]
fn huge_texts_are_refused_by_name() {
    let scene = "[stage]\n[a]\ncount = 50\nfont_size = 3000 + index\ntext = 龍Q\noutline = red, 200";
    let project = Project::of(scene);
    let outcome = project.run("render -o out.png");
    assert!(outcome.status == 1 && outcome.stderr.contains("the texts of one frame"), "{outcome:?}");
    assert!(!project.path("out.png").exists());
}

#[test]
fn every_misspelt_tag_is_reported_and_the_first_get_a_suggestion() {
    let actor = |n| format!("[a{n}]\nsize = 4\ntags = kind{n}\non hit(kimd{n}) = hide\n");
    let problems = Project::of(&(0..60).map(actor).collect::<String>()).run("check --format json").json();
    assert_eq!(problems.len(), 60);
    assert_eq!(problems[0]["help"], "did you mean `kind0`?");
    assert_eq!(problems[19]["help"], "did you mean `kind19`?");
}

#[test]
fn a_chain_of_includes_is_one_scene_whichever_way_its_names_sort() {
    let project = Project::new(&[
        ("scenes/a.txt", "[a]\nx = far\ny = oops"),
        ("scenes/b.txt", "include = a.txt"),
        ("scenes/main.txt", "include = b.txt\n[vars]\nfar = 1"),
    ]);
    let outcome = project.run("check");
    assert!(
        outcome.stderr.contains("checked 1 scene: 1 error") && outcome.stdout.contains("oops"),
        "{outcome:?}"
    );
}
