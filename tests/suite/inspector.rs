//! Clicking and dragging an actor in the real window.

use crate::process::{Project, eventually};
use crate::window::{Screen, Shot};

const RED: u32 = 0xff0000;
const BLUE: u32 = 0x0000ff;

/// A red square at (150, 200), under a parent that is turned and scaled.
fn scene(x: &str, y: &str) -> String {
    format!(
        "[stage]\r\nsize = 600, 400\r\nbackground = blue\r\n[arm]\r\nx = 150\r\ny = 180\r\nrotation = 90\r\nscale = 2\r\n\
         [arm.方塊]\r\nx = {x} # along\r\ny = {y}\r\nsize = 10\r\nshape = rect\r\ncolor = red\r\nscript = wait(999)\r\n"
    )
}

fn has_panel(shot: &Shot) -> bool {
    shot.at(597, 100) != BLUE
}

/// The reason for a refusal is the only orange below the timeline.
fn has_refusal(shot: &Shot) -> bool {
    let is_orange = |pixel: u32| matches!(pixel.to_be_bytes(), [_, 200..=255, 140..200, 0..130]);
    (90..400).any(|y| (300..600).any(|x| is_orange(shot.at(x, y))))
}

fn pause_and_select(screen: &Screen) {
    screen.shows("the square", |shot| shot.at(150, 200) == RED && !has_panel(shot));
    screen.act("windowfocus WINDOW key F6");
    screen.shows("the timeline", |shot| shot.at(2, 2) != BLUE);
    screen.act("mousemove --window WINDOW 150 200 click 1");
    screen.shows("the inspector", has_panel);
}

fn drag(screen: &Screen, from: (usize, usize), to: (usize, usize)) {
    screen.act(&format!("mousemove --window WINDOW {} {} mousedown 1", from.0, from.1));
    screen.act(&format!("mousemove --window WINDOW {} {}", to.0, to.1));
    screen.shows("where it would land", |shot| shot.at(to.0 + 12, to.1) != BLUE);
    screen.act("mouseup 1");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_dragged_actor_is_written_into_its_file_and_lands_under_the_mouse() {
    let screen = Screen::start();
    let project = Project::of(&scene("10", "0"));
    let _game = screen.play(&project, "");
    pause_and_select(&screen);
    drag(&screen, (150, 200), (201, 260));
    let shot = screen.shows("the square in its new place", |shot| shot.at(191, 250) == RED);
    assert!(shot.at(210, 269) == RED && shot.at(140, 190) == BLUE && !has_refusal(&shot));
    assert_eq!(std::fs::read_to_string(project.path("scenes/main.txt")).unwrap(), scene("40", "-25.5"));

    screen.act("click 1");
    screen.shows("no inspector", |shot| !has_panel(shot));
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn an_expression_or_a_changed_file_is_left_alone_and_the_reason_shown() {
    let screen = Screen::start();
    for (loaded, saved) in
        [(scene("5 + 5", "0"), None), (scene("10", "0"), Some(scene("10", "0") + "widht = 1"))]
    {
        let project = Project::of(&loaded);
        let mut game = screen.play(&project, "");
        pause_and_select(&screen);
        if let Some(saved) = &saved {
            project.write("scenes/main.txt", saved);
            assert_eq!(game.reload(), "rejected");
        }
        drag(&screen, (150, 200), (180, 230));
        screen.shows("the reason", has_refusal);
        assert_eq!(
            std::fs::read_to_string(project.path("scenes/main.txt")).unwrap(),
            saved.unwrap_or(loaded)
        );
        screen.act("key Escape");
        eventually("the end", || game.process.0.try_wait().unwrap());
    }
}
