//! Reads AngelCode's BMFont files, in their text, XML and binary forms.

use std::collections::BTreeMap;

use crate::assets::AssetError;

const AGAIN: &str = "export the font again, in BMFont's text, XML or binary form";
const PAGE_LIMIT: usize = 256;

/// Where a letter's picture is, and how it is set. All are in pixels of its page.
#[derive(Clone, Copy, Debug)]
pub(super) struct Character {
    pub page: usize,
    pub corner: [i32; 2],
    pub size: [i32; 2],
    /// From the pen, at the top of the line, to the picture's top left.
    pub offset: [i32; 2],
    pub advance: i32,
}

/// What a file says.
#[derive(Default)]
pub(super) struct Description {
    /// Negative where it is the height of the letters and not of their cell. Both serve as the font's size.
    pub size: i32,
    pub line_height: i32,
    /// From the top of a line to its baseline.
    pub base: i32,
    /// Whether each colour channel holds other letters.
    pub is_packed: bool,
    pub pages: BTreeMap<usize, String>,
    pub characters: BTreeMap<u32, Character>,
    pub kerning: BTreeMap<(u32, u32), i32>,
}

fn without_mark(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix(b"\xEF\xBB\xBF").unwrap_or(bytes).trim_ascii_start()
}

pub(super) fn is_bmfont(bytes: &[u8]) -> bool {
    let bytes = without_mark(bytes);
    let is_xml = bytes.starts_with(b"<") && bytes.windows(7).take(4096).any(|tag| tag == b"<common");
    is_xml || [&b"info "[..], b"common ", b"BMF\x03"].iter().any(|start| bytes.starts_with(start))
}

pub(super) fn read(bytes: &[u8]) -> Result<Description, AssetError> {
    let mut font = Description::default();
    if let Some(blocks) = bytes.strip_prefix(b"BMF\x03") {
        font.read_binary(blocks)
            .ok_or_else(|| AssetError::new("this font is damaged or cut short", AGAIN))?;
        return Ok(font);
    }
    let text = String::from_utf8_lossy(without_mark(bytes));
    if text.starts_with('<') {
        let document = roxmltree::Document::parse(&text)
            .map_err(|bad| AssetError::new(format!("this is not sound XML: {bad}"), AGAIN))?;
        for node in document.descendants().filter(|node| node.is_element()) {
            font.read_entry(node.tag_name().name(), &|name| node.attribute(name))
                .map_err(|bad| bad.at_line(document.text_pos_at(node.range().start).row))?;
        }
    } else {
        for (line, number) in text.lines().zip(1..) {
            let (tag, rest) = line.trim().split_once([' ', '\t']).unwrap_or_default();
            let pairs = pairs(rest);
            let field = |name: &str| pairs.iter().find(|pair| pair.0 == name).map(|pair| pair.1);
            font.read_entry(tag, &field).map_err(|bad| bad.at_line(number))?;
        }
    }
    Ok(font)
}

/// The `name=value` pairs of a line, whose values may be in quotes.
fn pairs(mut rest: &str) -> Vec<(&str, &str)> {
    let mut pairs = Vec::new();
    while let Some((before, after)) = rest.split_once('=') {
        let after = after.trim_start();
        let (value, next) = match after.strip_prefix('"') {
            Some(quoted) => quoted.split_once('"').unwrap_or((quoted, "")),
            None => after.split_once([' ', '\t']).unwrap_or((after, "")),
        };
        pairs.push((before.split_whitespace().last().unwrap_or_default(), value));
        rest = next;
    }
    pairs
}

impl Description {
    /// Takes in a line of the text form, or an element of the XML.
    fn read_entry<'a>(
        &mut self,
        tag: &str,
        field: &dyn Fn(&str) -> Option<&'a str>,
    ) -> Result<(), AssetError> {
        let number = |name: &str| {
            let number = field(name).and_then(|text| text.trim().parse::<f64>().ok());
            let number = number.filter(|number| number.abs() <= f64::from(u32::from(char::MAX)));
            number.map(|number| number.round() as i32).ok_or_else(|| {
                AssetError::new(format!("this `{tag}` needs a number for its `{name}`"), AGAIN)
            })
        };
        let or_zero = |name: &str| if field(name).is_some() { number(name) } else { Ok(0) };
        match tag {
            "info" => self.size = or_zero("size")?,
            "common" => {
                (self.line_height, self.base) = (number("lineHeight")?, or_zero("base")?);
                self.is_packed = or_zero("packed")? != 0;
            }
            "page" if self.pages.len() >= PAGE_LIMIT => {
                return Err(AssetError::new("this font is over the limit of 256 pages", "use larger pages"));
            }
            "page" => {
                _ = self.pages.insert(or_zero("id")? as usize, field("file").unwrap_or_default().into())
            }
            "char" => {
                let character = Character {
                    page: or_zero("page")? as usize,
                    corner: [number("x")?, number("y")?],
                    size: [number("width")?, number("height")?],
                    offset: [or_zero("xoffset")?, or_zero("yoffset")?],
                    advance: number("xadvance")?,
                };
                self.characters.insert(number("id")? as u32, character);
            }
            "kerning" => {
                self.kerning.insert((number("first")? as u32, number("second")? as u32), number("amount")?);
            }
            _ => {}
        }
        Ok(())
    }

    /// Takes in blocks, each of which is its kind, its length and its data.
    fn read_binary(&mut self, mut rest: &[u8]) -> Option<()> {
        let short =
            |data: &[u8], at: usize| Some(i32::from(i16::from_le_bytes(*data.get(at..)?.first_chunk()?)));
        let long = |data: &[u8], at: usize| Some(u32::from_le_bytes(*data.get(at..)?.first_chunk()?));
        while let Some(&kind) = rest.split_off_first() {
            let length = long(rest.split_off(..4)?, 0)?;
            let data = rest.split_off(..length as usize)?;
            match kind {
                1 => self.size = short(data, 0)?,
                2 => {
                    (self.line_height, self.base) = (short(data, 0)?, short(data, 2)?);
                    // Writers disagree about which end of the byte holds this flag.
                    self.is_packed = data.get(10)? & 0x81 != 0;
                }
                3 => {
                    let names =
                        data.split(|&byte| byte == 0).filter(|name| !name.is_empty()).take(PAGE_LIMIT);
                    self.pages = names.map(|name| String::from_utf8_lossy(name).into()).enumerate().collect();
                }
                4 => {
                    for entry in data.chunks(20) {
                        let character = Character {
                            page: usize::from(*entry.get(18)?),
                            corner: [short(entry, 4)?, short(entry, 6)?],
                            size: [short(entry, 8)?, short(entry, 10)?],
                            offset: [short(entry, 12)?, short(entry, 14)?],
                            advance: short(entry, 16)?,
                        };
                        self.characters.insert(long(entry, 0)?, character);
                    }
                }
                5 => {
                    for entry in data.chunks(10) {
                        self.kerning.insert((long(entry, 0)?, long(entry, 4)?), short(entry, 8)?);
                    }
                }
                _ => return None,
            }
        }
        Some(())
    }
}
