//! Files as editors save them, and looking them up.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use encoding_rs::{BIG5, GBK, WINDOWS_1252};

use super::{FileId, Files, Layered, MemoryFiles, Reader, Sources, Span, Undecodable};

fn read(bytes: &[u8]) -> (Sources, Option<Undecodable>) {
    let mut sources = Sources::default();
    let knows = |word: &str| ["圓周運動", "圆周运动", "寬度", "宽度", "图片"].contains(&word);
    let (_, problem) = sources.add("a.txt".into(), bytes, &knows);
    (sources, problem)
}

fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(unit).collect()
}

#[test]
fn short_files_decode_and_only_a_guess_draws_a_warning() {
    let traditional = "[飛機]|script=圓周運動|[貓]|[太陽]|[主角]|text=你好，世界|寬度＝１０|[蘋果]|# 這是註解|[許功蓋]|■□■|[殭屍]|title=打磚塊";
    let simplified = "[飞机]|script=圆周运动|[猫]x[狗]|[球]|[主角]|text=你好，世界|宽度＝１０|[苹果]|# 这是注释|[飛機]|图片=a.png|title=打砖块";
    let western = "text=café|title=Pokémon|[größe]|text=“Hi” – it’s|text=90°|text=¿Qué año?|text=5 €|text=naïve|text=£5|text=Über";
    let mut failures = Vec::new();
    for (charset, texts) in [(BIG5, traditional), (GBK, simplified), (WINDOWS_1252, western)] {
        for text in texts.split('|').map(|text| format!("{text}\r\nx=1\r\n")) {
            for (index, bytes) in [
                charset.encode(&text).0.into_owned(),
                text.clone().into_bytes(),
                format!("\u{feff}{text}\u{1a}").into_bytes(),
                utf16(&text, u16::to_le_bytes),
                utf16(&text, u16::to_be_bytes),
                utf16(&format!("\u{feff}{text}"), u16::to_be_bytes),
            ]
            .into_iter()
            .enumerate()
            {
                let (sources, problem) = read(&bytes);
                let file = sources.get(FileId(0));
                let said = problem.as_ref().map(|it| it.is_guess && it.message.ends_with(charset.name()));
                if *file.text != text || said != (index == 0).then_some(true) {
                    failures.push(format!("{text:?} read as {:?}, {problem:?}", file.text));
                }
            }
        }
    }
    assert!(failures.is_empty(), "{failures:#?}");
}

#[test]
fn a_declared_encoding_draws_no_warning() {
    // A common character in both Big5 and GBK.
    let unclear = b"[\xb6\xd5]";
    let guess = read(unclear).1.expect("a guess");
    assert!(guess.is_guess && guess.help.contains("# encoding: "));
    for (line, charset) in [
        ("# encoding: big5\n", BIG5),
        ("#Encoding=CP936\r", GBK),
        ("<?xml version='1.0' encoding='GB2312'?>", GBK),
    ] {
        let (sources, problem) = read(&[line.as_bytes(), unclear].concat());
        assert_eq!((sources.get(FileId(0)).encoding.name(), problem), (charset.name(), None));
    }
    let untrue = read(&[b"<?xml version='1.0' encoding='UTF-8'?>", &unclear[..]].concat()).1;
    assert!(untrue.expect("a guess").is_guess);
    let converted = "# encoding: big5\n[飛機]";
    assert_eq!(&*read(converted.as_bytes()).0.get(FileId(0)).text, converted);
}

#[test]
fn what_is_not_text_is_named() {
    let cut = "[飛機]\ntext=你好".as_bytes();
    for (bytes, words) in [
        (&b"{\\rtf1\\ansi"[..], "RTF"),
        (b"PK\x03\x04\x14\0", ".docx"),
        (b"\x7fELF\x02\x01\0\0\0", "binary"),
        (&[0; 64], "binary"),
        (b"[a]\nx = 1\n\0\0\0\0", "binary"),
        (b"# encoding: klingon\n", "unknown encoding `klingon`"),
        (&cut[..cut.len() - 1], "not valid UTF-8"),
    ] {
        let problem = read(bytes).1.expect(words);
        assert!(problem.message.contains(words) && !problem.is_guess, "{words}: {problem:?}");
    }
}

#[test]
fn lines_and_columns_count_from_one_in_characters() {
    let text = format!("a\r\n甲乙b\rc\n\n{}d", "長".repeat(5000));
    let sources = read(text.as_bytes()).0;
    let file = sources.get(FileId(0));
    let place = |letter| file.line_column(text.find(letter).unwrap() as u32);
    assert_eq!(['a', 'b', 'c', 'd'].map(place), [(1, 1), (2, 3), (3, 1), (5, 5001)]);
    assert_eq!(&text[file.line_range(2).unwrap()], "甲乙b");
    assert_eq!(file.line_range(6), None);
}

#[test]
fn a_rewrite_changes_no_other_byte() {
    let (before, after) = ("[飛機]\r\n寬度＝１０ # 註\r\n\u{1a}", "[飛機]\r\n寬度＝25 # 註\r\n\u{1a}");
    let start = before.find('１').unwrap();
    let span = Span::new(FileId(0), start..start + "１０".len());
    let savers: [fn(&str) -> Vec<u8>; 5] = [
        |text| text.into(),
        |text| format!("\u{feff}{text}").into(),
        |text| utf16(&format!("\u{feff}{text}"), u16::to_le_bytes),
        |text| BIG5.encode(text).0.into(),
        |text| GBK.encode(text).0.into(),
    ];
    for save in savers {
        assert_eq!(read(&save(before)).0.get(FileId(0)).rewritten(span, "25"), Some(save(after)));
    }
    assert_eq!(read(&BIG5.encode(before).0).0.get(FileId(0)).rewritten(span, "😀"), None);
}

#[test]
fn many_reads_and_misses_in_a_large_level_pack_go_through_its_names_only_a_few_times() {
    struct Counted(MemoryFiles, AtomicUsize);
    impl Files for Counted {
        fn read(&self, path: &str, limit: usize) -> std::io::Result<Vec<u8>> {
            self.0.read(path, limit)
        }

        fn list(&self, folder: &str) -> Vec<String> {
            self.1.fetch_add(1, Ordering::Relaxed);
            self.0.list(folder)
        }
    }
    let pack = (0..2000).fold(MemoryFiles::new(), |files, number| files.with(&format!("{number}.txt"), "."));
    let pack = Arc::new(Counted(pack, AtomicUsize::new(0)));
    let files = Layered::new(Arc::new(MemoryFiles::new())).with(pack.clone());
    let (mut reader, mut offered) = (Reader::new(&files), Vec::new());
    for number in 0..2000 {
        assert!(reader.read(&format!("{number}.TXT"), 9).unwrap().miscased);
        offered.push(reader.read(&format!("{number}.png"), 9).unwrap_err().neighbours.len());
    }
    assert_eq!((offered[0], offered[1999], pack.1.load(Ordering::Relaxed)), (2000, 0, 1));
}

#[test]
fn a_file_is_found_whether_its_accents_are_joined_or_parted() {
    let (joined, parted) = ("caf\u{e9}/\u{304c}.png", "cafe\u{301}/\u{304b}\u{3099}.png");
    for (stored, written, miscased) in
        [(parted, joined, false), (joined, parted, false), (parted, "CAF\u{c9}/\u{304c}.png", true)]
    {
        let files = MemoryFiles::new().with(stored, "picture");
        let found = Reader::new(&files).read(written, 9).unwrap();
        assert_eq!((&*found.path, found.miscased), (stored, miscased));
        let upper = MemoryFiles::new().with(written, "level");
        let layered = Layered::new(std::sync::Arc::new(files)).with(std::sync::Arc::new(upper));
        assert_eq!(Reader::new(&layered).read(written, 9).unwrap().bytes, b"level");
    }
}
