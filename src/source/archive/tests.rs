//! Packs as we write them, and zips as other tools do.

use std::io::{Seek, SeekFrom};

use encoding_rs::{BIG5, GBK, SHIFT_JIS};

use super::*;

fn game() -> Vec<(String, Vec<u8>)> {
    let files = [("scenes/飛機 墜落.txt", "[飛機]"), ("scenes/main.txt", "[a]"), ("assets/art/a.map", "##")];
    files.map(|(path, text)| (path.to_owned(), text.into())).into()
}

fn packed() -> Vec<u8> {
    Archive::pack("game.zip", "scenes/main.txt", game()).unwrap()
}

/// A zip with stored files and names of any bytes, written without the library that reads it.
/// Each file claims to inflate to `claim` bytes, if given.
fn plain(files: &[(&[u8], &[u8])], claim: Option<u32>) -> Vec<u8> {
    let (mut zip, mut directory) = (Vec::new(), Vec::new());
    for (name, bytes) in files {
        let mut sum = flate2::Crc::new();
        sum.update(bytes);
        let size = bytes.len() as u32;
        let numbers = [sum.sum(), size, claim.unwrap_or(size), name.len() as u32].map(u32::to_le_bytes);
        let header = [&[20, 0, 0, 0, 0, 0, 0, 0, 33, 0][..], numbers.as_flattened()].concat();
        let at = (zip.len() as u32).to_le_bytes();
        directory.extend([&b"PK\x01\x02\x14\0"[..], &header, &[0; 10], &at, name].concat());
        zip.extend([&b"PK\x03\x04"[..], &header, name, bytes].concat());
    }
    let end =
        [0, files.len() as u32 * 0x1_0001, directory.len() as u32, zip.len() as u32].map(u32::to_le_bytes);
    [&zip[..], &directory, b"PK\x05\x06", end.as_flattened(), &[0, 0]].concat()
}

fn paths(zip: Vec<u8>) -> Vec<String> {
    Archive::open("levels.zip", zip).unwrap().files.into_keys().collect()
}

fn refusal(zip: Vec<u8>) -> String {
    Archive::open("game.zip", zip).unwrap_err().message
}

#[test]
fn a_pack_gives_back_its_files() {
    let archive = Archive::open("game.zip", packed()).unwrap();
    assert_eq!((archive.start(), &archive.warning), (Some("scenes/main.txt"), &None));
    assert_eq!(archive.list(""), ["assets/", "scenes/"]);
    assert_eq!(archive.list("assets"), ["art/"]);
    assert_eq!(archive.list("scenes"), ["main.txt", "飛機 墜落.txt"]);
    assert!(archive.list("scene").is_empty());
    for (path, bytes) in game() {
        assert_eq!(archive.read(&path, bytes.len()).unwrap(), bytes);
        assert_eq!(archive.read(&path, bytes.len() - 1).unwrap_err().kind(), io::ErrorKind::FileTooLarge);
    }
    assert_eq!(archive.read("scenes", 9).unwrap_err().kind(), io::ErrorKind::NotFound);
}

#[test]
fn a_pack_holds_no_trace_of_order_or_time() {
    assert_eq!(Archive::pack("other.zip", "scenes\\main.txt", game().into_iter().rev()).unwrap(), packed());
    // Midnight on 1 January 1980, the first moment that a zip can tell.
    assert_eq!(packed()[10..14], [0, 0, 33, 0]);
}

#[test]
fn a_pack_without_its_first_scene_is_not_written() {
    let refused = Archive::pack("game.zip", "scenes/gone.txt", game()).unwrap_err();
    assert_eq!(refused.message, "`game.zip` lacks its first scene, `scenes/gone.txt`");
}

#[test]
fn a_pack_cut_anywhere_is_refused() {
    let nested = plain(&[(b"inner.zip", &packed()), (b"a.txt", b"a")], None);
    for whole in [packed(), nested] {
        for length in 0..whole.len() {
            assert_eq!(refusal(whole[..length].to_vec()), "`game.zip` is cut short or damaged", "{length}");
        }
    }
    assert_eq!(refusal(b"Rar!\x1a\x07\0".to_vec()), "`game.zip` is not a zip file");
}

#[test]
fn a_changed_byte_never_changes_what_is_read() {
    let whole = packed();
    for at in 0..whole.len() {
        let mut bytes = whole.clone();
        bytes[at] ^= 0x55;
        let Ok(archive) = Archive::open("game.zip", bytes) else { continue };
        for (path, bytes) in game() {
            assert!(archive.read(&path, 1 << 20).ok().is_none_or(|read| read == bytes), "{at}");
        }
    }
}

#[test]
fn paths_that_lead_outside_are_refused() {
    for path in ["../a.txt", "scenes/../../a.txt", "..\\a.txt", "/a.txt", "\\\\server\\a.txt", "C:\\a.txt"] {
        let message = format!("`game.zip` names a path outside itself: `{path}`");
        assert_eq!(refusal(plain(&[(path.as_bytes(), b"")], None)), message);
        assert_eq!(Archive::pack("game.zip", "a", [(path.to_owned(), vec![])]).unwrap_err().message, message);
    }
    assert_eq!(refusal(plain(&[(b"a/b", b""), (b"a\\b", b"")], None)), "`game.zip` holds `a\\b` twice");
}

#[test]
fn inflating_is_bounded() {
    let large = plain(&[(b"a", b"a"), (b"b", b"b")], Some(600 << 20));
    assert_eq!(refusal(large), "`game.zip` is over the limit of 1024 MiB and 65000 files, inflated");
    let lying = Archive::open("game.zip", plain(&[(b"a", &[0; 999])], Some(9))).unwrap();
    assert_eq!(lying.read("a", 99).unwrap_err().kind(), io::ErrorKind::InvalidData);
}

#[test]
fn a_newer_or_damaged_manifest_is_refused() {
    let with = |manifest: &str| refusal(plain(&[(MANIFEST.as_bytes(), manifest.as_bytes())], None));
    let newer = "`game.zip` was packed by a newer Paperstage: it has format 2, and this one reads 1";
    assert_eq!(with(r#"{"format": 2}"#), newer);
    assert_eq!(with("[]"), "`game.zip` has a damaged `paperstage.json`");
}

#[test]
fn a_plain_zip_loses_its_wrapping_folder_and_litter() {
    let names = ["New\\", "New\\scenes\\a.txt", "New\\assets\\b.png", "New\\Thumbs.db", "__MACOSX/New/._a"];
    let zip = plain(&names.map(|name| (name.as_bytes(), &b""[..])), None);
    assert_eq!(Archive::open("levels.zip", zip.clone()).unwrap().start(), None);
    assert_eq!(paths(zip), ["assets/b.png", "scenes/a.txt"]);
    assert_eq!(paths(plain(&[(b"scenes/a.txt", b"")], None)), ["scenes/a.txt"]);
}

#[test]
fn names_are_read_in_the_code_page_that_wrote_them() {
    let traditional = ["成功", "第二關", "飛機墜落", "森林", "洞穴", "關卡3"].map(|name| (BIG5, name));
    let simplified = ["成功", "第二关", "飞机坠落", "森林", "洞穴", "关卡3"].map(|name| (GBK, name));
    for (encoding, name) in traditional.into_iter().chain(simplified).chain([(SHIFT_JIS, "ステージ")]) {
        let written = format!("scenes\\{name}.txt");
        let zip = plain(&[(&encoding.encode(&written).0, b"")], None);
        let warning = Archive::open("levels.zip", zip.clone()).unwrap().warning.unwrap();
        assert!(warning.message.contains(&format!("read as {}, as in `{written}`", encoding.name())));
        assert_eq!(paths(zip), [format!("scenes/{name}.txt")], "{}", encoding.name());
    }
}

#[test]
fn an_executable_carries_one_game() {
    let player = b"\x7fELF and the rest of the program, PK\x05\x06 included".to_vec();
    let other = Archive::pack("other.zip", "a.txt", [("a.txt".to_owned(), vec![])]).unwrap();
    let game = Archive::append(Archive::append(player.clone(), &other), &packed());
    assert_eq!(game, Archive::append(player.clone(), &packed()));
    let archive = Archive::appended("game", Cursor::new(&game)).unwrap().unwrap();
    assert_eq!(archive.read("scenes/main.txt", 9).unwrap(), b"[a]");
    let shortened = Archive::appended("game", Cursor::new(&game[player.len() + 9..])).unwrap_err();
    assert_eq!(shortened.message, "`game` is cut short or damaged");
}

#[test]
fn only_the_tail_of_a_bare_executable_is_read() {
    struct Counted(Cursor<Vec<u8>>, usize);
    impl Read for Counted {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            self.0.read(buffer).inspect(|read| self.1 += read)
        }
    }
    impl Seek for Counted {
        fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
            self.0.seek(to)
        }
    }
    let mut player = Counted(Cursor::new(vec![7; 1 << 20]), 0);
    assert!(Archive::appended("player", &mut player).unwrap().is_none());
    assert_eq!(player.1, 24);
}
