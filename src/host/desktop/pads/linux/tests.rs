//! Real gamepads, as their drivers describe them, and the buttons that a game gets from each control.

use std::ops::RangeInclusive;

use evdev::{AbsoluteAxisCode, EventType, InputEvent, KeyCode};

use super::descriptor::Axis;
use super::*;
use crate::host::common::{Controls, Gamepads};
use crate::script::Button;

const USB: u16 = 3;
const BLUETOOTH: u16 = 5;

const X: u16 = 0;
const Y: u16 = 1;
const Z: u16 = 2;
const RX: u16 = 3;
const RY: u16 = 4;
const RZ: u16 = 5;
const HAT_X: u16 = 16;
const HAT_Y: u16 = 17;

/// Groups of axes, each with its least and greatest value.
type Axes<'a> = &'a [(&'a [u16], i32, i32)];

const HAT: (&[u16], i32, i32) = (&[HAT_X, HAT_Y], -1, 1);

fn pad(name: &str, id: [u16; 4], keys: &[RangeInclusive<u16>], groups: Axes<'_>) -> Descriptor {
    let mut axes = Vec::new();
    for &(codes, least, greatest) in groups {
        let (is_digital, least, greatest) = (greatest == 1, least as f32, greatest as f32);
        axes.extend(codes.iter().map(|&code| Axis {
            code: AbsoluteAxisCode(code),
            least,
            greatest,
            is_digital,
        }));
    }
    axes.sort_by_key(|axis| axis.code.0);
    let keys = keys.iter().cloned().flatten().map(KeyCode).collect();
    let [bus, vendor, product, version] = id;
    Descriptor { name: name.to_owned(), bus, vendor, product, version, keys, axes }
}

fn key(code: u16) -> InputEvent {
    InputEvent::new(EventType::KEY.0, code, 1)
}

fn axis(code: u16, value: i32) -> InputEvent {
    InputEvent::new(EventType::ABSOLUTE.0, code, value)
}

/// The buttons that are held after these events, without `pad.`.
fn held(layout: &Layout, events: &[InputEvent]) -> String {
    let (mut gamepads, mut controls) = (Gamepads::default(), Controls::default());
    for report in events.iter().flat_map(|&event| layout.reports(event)) {
        gamepads.apply(0, report, &mut controls);
    }
    let input = controls.take();
    let names = Button::all().filter(|&button| input.held(button)).map(|button| &button.name()[4..]);
    names.collect::<Vec<_>>().join(" ")
}

/// Checks each button in the order of their codes, with `-` for one that does nothing, and then some axes.
#[track_caller]
fn check(device: &Descriptor, players: &str, buttons: &str, axes: &[(u16, i32, &str)]) {
    let layout = layout_of(device, players);
    let names = device.keys.iter().map(|code| held(&layout, &[key(code.0)]));
    let names: Vec<String> = names.map(|name| if name.is_empty() { "-".to_owned() } else { name }).collect();
    assert_eq!(names.join(" "), buttons);
    for &(code, value, wanted) in axes {
        assert_eq!(held(&layout, &[axis(code, value)]), wanted, "axis {code} at {value}");
    }
}

fn xbox_360() -> Descriptor {
    let keys = [0x130..=0x131, 0x133..=0x134, 0x136..=0x137, 0x13a..=0x13e];
    let axes: Axes<'_> = &[(&[X, Y, RX, RY], -32768, 32767), (&[Z, RZ], 0, 255), HAT];
    pad("Microsoft X-Box 360 pad", [USB, 0x045e, 0x028e, 0x0114], &keys, axes)
}

fn dual_action(version: u16) -> Descriptor {
    let axes: Axes<'_> = &[(&[X, Y, Z, RZ], 0, 255), HAT];
    pad("Logitech Logitech Dual Action", [USB, 0x046d, 0xc216, version], &[0x120..=0x12b], axes)
}

fn snes_copy(name: &str) -> Descriptor {
    pad(name, [USB, 0x0079, 0x0011, 0x0110], &[0x120..=0x129], &[(&[X, Y], 0, 255)])
}

#[test]
fn an_xbox_360_pad_needs_no_mapping() {
    let axes = [(Y, -32768, "up"), (RX, 32767, "aim_right"), (Z, 0, ""), (Z, 255, "lt"), (HAT_X, -1, "left")];
    check(&xbox_360(), "", "a b x y lb rb select start - ls rs", &axes);
}

#[test]
fn a_dualshock_4_is_the_same_under_its_own_driver_and_the_generic_one() {
    let (name, axes): (_, Axes<'_>) = ("Wireless Controller", &[(&[X, Y, Z, RX, RY, RZ], 0, 255), HAT]);
    // The second version is in no database, so the triggers' switches count as well as their axes.
    for (version, switches) in [(0x8111, "- -"), (0x8999, "lt rt")] {
        let own =
            pad(name, [USB, 0x054c, 0x09cc, version], &[0x130..=0x131, 0x133..=0x134, 0x136..=0x13e], axes);
        let buttons = format!("a b y x lb rb {switches} select start - ls rs");
        check(&own, "", &buttons, &[(Z, 255, "lt"), (RY, 0, "aim_up")]);
    }
    let generic = pad(name, [BLUETOOTH, 0x054c, 0x09cc, 0x0100], &[0x130..=0x13d], axes);
    let moves = [(RX, 255, "lt"), (RX, 0, ""), (Z, 0, "aim_left"), (RZ, 255, "aim_down"), (HAT_Y, 1, "down")];
    check(&generic, "", "x a b y lb rb - - select start ls rs - -", &moves);
}

#[test]
fn a_logitech_dual_action_has_x_first_in_any_version() {
    for version in [0x0110, 0x0300] {
        let axes = [(Z, 255, "aim_right"), (RZ, 0, "aim_up"), (X, 128, ""), (HAT_Y, -1, "up")];
        check(&dual_action(version), "", "x a b y lb rb lt rt select start ls rs", &axes);
    }
}

#[test]
fn a_switch_pro_controller_goes_by_place() {
    let keys = [0x130..=0x131, 0x133..=0x13e];
    let axes: Axes<'_> = &[(&[X, Y, RX, RY], -32767, 32767), HAT];
    let device = pad("Nintendo Switch Pro Controller", [BLUETOOTH, 0x057e, 0x2009, 0x8001], &keys, axes);
    check(&device, "", "a b y x - lb rb lt rt select start - ls rs", &[(RY, 32767, "aim_down")]);
}

#[test]
fn a_d_pad_may_be_the_halves_of_two_axes() {
    let device = snes_copy("USB Gamepad ");
    let axes = [(X, 0, "left"), (X, 255, "right"), (Y, 0, "up"), (Y, 127, "")];
    check(&device, "", "y b a x lb rb - - select start", &axes);
    assert_eq!(held(&layout_of(&device, ""), &[axis(X, 0), axis(X, 255)]), "right");
}

#[test]
fn the_checksum_of_the_name_tells_apart_pads_with_one_number() {
    // 0xbb3d is the published check value of CRC-16/ARC, for these nine digits.
    for named in
        ["03003dbb790000001100000010010000,One,a:b0", "03000000790000001100000010010000,One,crc:bb3d,a:b0"]
    {
        let players = format!("{named}\n03000000790000001100000010010000,Any,b:b0");
        check(&snes_copy("123456789"), &players, "a - - - - - - - - -", &[]);
        check(&snes_copy("another"), &players, "b - - - - - - - - -", &[]);
    }
}

#[test]
fn the_players_mapping_wins_and_may_use_every_form() {
    let players = "\u{feff}# Mine\r\nnonsense\r\n漢字漢字漢字漢字漢字漢字,x,a:b1\r\n\
        030000006d04000016c2000010010000,Mine,a:b0,b:b1,x:b99,y:,-rightx:b2,lefty:a1~,lefttrigger:-a2,\
        righttrigger:+a2,start:a3,back:h0.4,hint:SDL_GAMECONTROLLER_USE_BUTTON_LABELS:=1,platform:Linux,\r\n\
        030000006d04000016c2000010010000,Elsewhere,a:b5,platform:Windows,\r\n";
    let axes = [
        (Y, 0, "down"),
        (Z, 0, "lt"),
        (Z, 255, "rt"),
        (RZ, 128, ""),
        (RZ, 255, "start"),
        (HAT_Y, 1, "select"),
    ];
    check(&dual_action(0x0110), players, "b a aim_left - - - - - - - - -", &axes);
}

#[test]
fn a_pad_with_no_vendor_is_found_by_name_and_its_keyboard_keys_count_last() {
    let device = pad("Home-made pad", [BLUETOOTH, 0, 0, 0], &[158..=158, 0x130..=0x131], &[]);
    check(&device, "05000000486f6d652d6d616465207000,Mine,x:b0,y:b1,back:b2", "select x y", &[]);
}

#[test]
fn an_unknown_pad_has_its_buttons_in_the_usual_order() {
    let device = Descriptor { vendor: 0xfffe, ..dual_action(1) };
    check(&device, "", "y b a x lb rb lt rt select start ls rs", &[(Z, 0, "aim_left"), (Y, 255, "down")]);
}

#[test]
fn every_line_of_the_database_is_understood() {
    let axes: Axes<'_> = &[(&[X, Y, Z, RX, RY, RZ], 0, 255), HAT];
    let device = pad("", [0; 4], &[0x120..=0x13f], axes);
    assert!(database::BUILT_IN.lines().count() > 200);
    for line in database::BUILT_IN.lines() {
        let (_, fields) = database::parse(line).unwrap_or_else(|| panic!("{line}"));
        assert!(!mapping::layout(fields, &device).0.is_empty(), "{line}");
    }
}
