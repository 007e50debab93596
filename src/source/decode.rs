//! Turns a file's bytes into text, whichever way its editor saved it.

use std::ops::Range;
use std::sync::Arc;

use encoding_rs::{BIG5, Encoding as Charset, GBK, UTF_8, UTF_16BE, UTF_16LE};

use super::Encoding;
use super::guess::{guess, is_gbk_by_its_names};

const SAVE_AS_TEXT: &str = "save it as plain text in UTF-8, from an editor such as Notepad or VS Code";

/// Files that are often given a scene's name by mistake, by their first bytes.
const NOT_TEXT: [(&[u8], &str); 8] = [
    (b"{\\rtf", "a rich text (RTF) document, not plain text"),
    (b"PK\x03\x04", "a Word document (.docx) or another zip archive, not plain text"),
    (b"\xd0\xcf\x11\xe0", "a Word document (.doc), not plain text"),
    (b"%PDF-", "a PDF document, not plain text"),
    (b"\x89PNG", "a PNG image, not text"),
    (b"\xff\xd8\xff", "a JPEG image, not text"),
    (b"\xff\xfe\0\0", "in UTF-32, which is not supported"),
    (b"\0\0\xfe\xff", "in UTF-32, which is not supported"),
];

/// Why a file's text is missing, damaged or guessed at.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Undecodable {
    /// In the decoded text.
    pub range: Range<usize>,
    pub message: String,
    pub help: String,
    /// The text is whole, but its encoding was guessed. That deserves a warning; all else is an error.
    pub is_guess: bool,
}

impl Undecodable {
    fn new(range: Range<usize>, message: String, help: &str) -> Self {
        Self { range, message, help: help.to_owned(), is_guess: false }
    }
}

pub(super) fn decode(
    path: &str,
    bytes: &[u8],
    knows: &dyn Fn(&str) -> bool,
) -> (Arc<str>, Encoding, Option<Undecodable>) {
    if let Some((_, what)) = NOT_TEXT.iter().find(|(start, _)| bytes.starts_with(start)) {
        return not_text(what);
    }
    let (charset, bom_length) = match Charset::for_bom(bytes) {
        Some((charset, bom_length)) => (Some(charset), bom_length),
        None => (unmarked_utf16(bytes).or_else(|| certain(bytes, knows)), 0),
    };
    let encoding = Encoding { charset: charset.unwrap_or_else(|| guess(bytes, knows)), bom_length };
    let (text, damaged) = encoding.charset.decode_without_bom_handling(&bytes[encoding.bom_length..]);
    if is_binary(&text) {
        return not_text("binary data, not text");
    }
    // DOS tools end a file with Ctrl-Z.
    let text: Arc<str> = text.trim_end_matches('\u{1a}').into();
    let problem = unknown_label(&text)
        .or_else(|| damaged.then(|| damage(&text, encoding)))
        .or_else(|| charset.is_none().then(|| guessed(path, &text, encoding)));
    (text, encoding, problem)
}

fn not_text(what: &str) -> (Arc<str>, Encoding, Option<Undecodable>) {
    let problem = Undecodable::new(0..0, format!("this file is {what}"), SAVE_AS_TEXT);
    (Arc::default(), Encoding { charset: UTF_8, bom_length: 0 }, Some(problem))
}

/// UTF-16 shows by its zero bytes, and its byte order by the signs that every scene, map and atlas has.
fn unmarked_utf16(bytes: &[u8]) -> Option<&'static Charset> {
    if !bytes.contains(&0) {
        return None;
    }
    let signs = |low: usize| {
        let is_sign = |unit: &&[u8]| unit[1 - low] == 0 && b"\r\n=[](){} ".contains(&unit[low]);
        bytes.chunks_exact(2).filter(is_sign).count()
    };
    let (little, big) = (signs(0), signs(1));
    let in_single_bytes = bytes.iter().filter(|byte| b"\r\n=".contains(byte)).count();
    (2 * little.max(big) > in_single_bytes).then_some(if little >= big { UTF_16LE } else { UTF_16BE })
}

/// UTF-8, or the encoding that the file declares.
fn certain(bytes: &[u8], knows: &dyn Fn(&str) -> bool) -> Option<&'static Charset> {
    let utf8 = str::from_utf8(bytes).ok();
    // A few characters of GBK may pass for two-byte UTF-8, but hardly for longer sequences. So those
    // outweigh an `# encoding:` line that was left behind when the file was converted.
    let has_long_sequence = || bytes.iter().any(|&byte| byte >= 0xe0);
    // With a zero byte it is no text in any of them.
    if bytes.is_ascii() || bytes.contains(&0) || utf8.is_some() && has_long_sequence() {
        return Some(UTF_8);
    }
    let start = String::from_utf8_lossy(&bytes[..bytes.len().min(256)]);
    // A line that could be read byte by byte is not in UTF-16, whatever it says.
    let named = |name: &str| charset_named(name).filter(|charset| charset.is_ascii_compatible());
    if let Some(charset) = label(&start).and_then(|range| named(&start[range])) {
        return Some(charset);
    }
    if let Some(text) = utf8 {
        return (!is_gbk_by_its_names(text, knows)).then_some(UTF_8);
    }
    // An editor that saves XML in another encoding leaves its declaration as it was.
    let declared = xml_label(&start).and_then(named);
    let declared = declared.filter(|charset| !charset.decode_without_bom_handling(bytes).1);
    declared.or_else(|| is_damaged_utf8(bytes).then_some(UTF_8))
}

/// UTF-8 with a stray byte, or cut in a character, is to be reported as that and not read as something else.
fn is_damaged_utf8(bytes: &[u8]) -> bool {
    let long = bytes.utf8_chunks().flat_map(|chunk| chunk.valid().chars()).filter(|it| it.len_utf8() > 2);
    long.count() > bytes.utf8_chunks().filter(|chunk| !chunk.invalid().is_empty()).count()
}

/// The name in `<?xml version="1.0" encoding="Big5"?>`.
fn xml_label(text: &str) -> Option<&str> {
    let (declaration, _) = text.strip_prefix("<?xml")?.split_once("?>")?;
    declaration.split_once("encoding")?.1.split(['"', '\'']).nth(1)
}

/// The name in a first line such as `# encoding: big5`.
fn label(text: &str) -> Option<Range<usize>> {
    let line = text.trim_start().strip_prefix(['#', ';'])?.trim_start_matches([' ', '\t']);
    let (word, rest) = line.split_at_checked("encoding".len())?;
    let rest = rest.trim_start_matches(' ').strip_prefix([':', '=', '：'])?.trim_start_matches([' ', '\t']);
    let length = rest.find(|c: char| !c.is_ascii_alphanumeric() && !"-_".contains(c)).unwrap_or(rest.len());
    let start = text.len() - rest.len();
    (word.eq_ignore_ascii_case("encoding") && length > 0).then_some(start..start + length)
}

fn charset_named(label: &str) -> Option<&'static Charset> {
    match label.to_ascii_lowercase().replace(['-', '_'], "").as_str() {
        "big5" | "cp950" => Some(BIG5),
        "gbk" | "cp936" => Some(GBK),
        "utf8" | "utf8bom" | "utf8sig" => Some(UTF_8),
        "utf16" => Some(UTF_16LE),
        plain => [label, plain].iter().find_map(|name| Charset::for_label_no_replacement(name.as_bytes())),
    }
}

fn is_binary(text: &str) -> bool {
    let is_control = |byte: &u8| matches!(byte, 1..=8 | 14..=25 | 28..=31);
    // Counted in single bytes, many are looked at in one step.
    let in_chunk = |chunk: &[u8]| chunk.iter().fold(0, |sum, byte| sum + u8::from(is_control(byte)));
    let controls: usize = text.as_bytes().chunks(128).map(in_chunk).map(usize::from).sum();
    text.contains('\0') || controls > 4 && controls > text.len() / 50
}

fn unknown_label(text: &str) -> Option<Undecodable> {
    let range = label(text).filter(|range| charset_named(&text[range.clone()]).is_none())?;
    let message = format!("unknown encoding `{}`", &text[range.clone()]);
    Some(Undecodable::new(
        range,
        message,
        "write `utf-8`, `big5`, `gbk` or `windows-1252`, or remove the line",
    ))
}

fn damage(text: &str, encoding: Encoding) -> Undecodable {
    let range = text.find('\u{fffd}').map_or(0..0, |at| at..at + '\u{fffd}'.len_utf8());
    let help = "type this character again and save as UTF-8, or name the file's encoding on its first line, \
                as in `# encoding: big5`";
    Undecodable::new(range, format!("these bytes are not valid {}", encoding.name()), help)
}

/// Points at the first word that the guess bears on, so that the author can see whether it was right.
fn guessed(path: &str, text: &str, encoding: Encoding) -> Undecodable {
    let start = text.find(|c: char| !c.is_ascii()).unwrap_or(0);
    let end = text[start..].find(|c: char| c.is_ascii()).map_or(text.len(), |length| start + length);
    let message =
        format!("this file is not UTF-8 and declares no encoding; it was read as {}", encoding.name());
    let extension = path.rsplit('.').next().unwrap_or_default().to_ascii_lowercase();
    let has_hash_comments = ["txt", "scene", "ini", "toml", "play"].contains(&extension.as_str());
    let mut help = "save it as UTF-8".to_owned();
    if has_hash_comments {
        let name = encoding.name().to_ascii_lowercase();
        help += &format!(", or name its encoding on a first line: `# encoding: {name}` if this looks right");
    }
    Undecodable { is_guess: true, ..Undecodable::new(start..end, message, &help) }
}
