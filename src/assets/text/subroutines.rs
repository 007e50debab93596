//! Finds PostScript (CFF) letters whose subroutines call one another so often that drawing would never end.
//!
//! The font library limits how deep calls go but not how many there are, so they are counted here first.

/// The most instructions that one glyph may run.
const GLYPH_LIMIT: usize = 32_768;
/// The most instructions that all glyphs may run, for each byte of the font.
const BYTE_LIMIT: usize = 32;
const DEPTH_LIMIT: u32 = 10;

// Keys of the font's dictionaries.
const GLYPHS: u16 = 17;
const PRIVATE: u16 = 18;
const ROUTINES: u16 = 19;
const IS_SPLIT: u16 = 1230;
const SUBFONTS: u16 = 1236;
const SUBFONT_OF_GLYPH: u16 = 1237;

/// Whether drawing each glyph of a `CFF ` table takes few enough steps. False if the table cannot be followed.
pub(super) fn are_within_limit(table: &[u8]) -> bool {
    run_all(table).is_some()
}

fn number(bytes: &[u8], at: usize, length: usize) -> Option<usize> {
    Some(bytes.get(at..)?.get(..length)?.iter().fold(0, |sum, &byte| sum << 8 | usize::from(byte)))
}

/// A list of byte strings.
#[derive(Clone, Copy, Default)]
struct List<'a> {
    count: usize,
    /// The bytes of each offset.
    width: usize,
    offsets: &'a [u8],
    data: &'a [u8],
}

impl<'a> List<'a> {
    /// The list at the start of `bytes`, and what follows it.
    fn read(bytes: &'a [u8]) -> Option<(Self, &'a [u8])> {
        let count = number(bytes, 0, 2)?;
        if count == 0 {
            return Some((Self::default(), &bytes[2..]));
        }
        let width = number(bytes, 2, 1).filter(|width| (1..=4).contains(width))?;
        let (offsets, rest) = bytes[3..].split_at_checked((count + 1) * width)?;
        let (data, rest) = rest.split_at_checked(number(offsets, count * width, width)?.checked_sub(1)?)?;
        Some((Self { count, width, offsets, data }, rest))
    }

    fn get(&self, index: usize) -> Option<&'a [u8]> {
        let offset = |index: usize| number(self.offsets, index * self.width, self.width)?.checked_sub(1);
        self.data.get(offset(index)?..offset(index + 1)?)
    }
}

/// The short whole numbers that dictionaries and glyphs write alike, starting with the byte `first`.
fn short(first: u8, rest: &mut &[u8]) -> Option<i32> {
    let mut next = || rest.split_off_first().map(|&byte| i32::from(byte));
    Some(match i32::from(first) {
        28 => i32::from((next()? << 8 | next()?) as i16),
        first @ 32..=246 => first - 139,
        first @ 247..=250 => (first - 247) * 256 + next()? + 108,
        first @ 251..=254 => (251 - first) * 256 - next()? - 108,
        _ => return None,
    })
}

fn long(rest: &mut &[u8]) -> Option<i32> {
    Some(i32::from_be_bytes(*rest.split_off(..4)?.first_chunk()?))
}

/// The last two numbers given for `key` in a dictionary.
fn entry(mut rest: &[u8], key: u16) -> Option<[usize; 2]> {
    let (mut numbers, mut found) = ([0; 2], None);
    while let Some(&first) = rest.split_off_first() {
        let value = match first {
            0..=27 | 31 | 255 => {
                let name =
                    if first == 12 { 1200 + u16::from(*rest.split_off_first()?) } else { first.into() };
                found = if name == key { Some(numbers) } else { found };
                0
            }
            29 => long(&mut rest)?,
            30 => rest.split_off(..=rest.iter().position(|byte| byte & 15 == 15)?).map(|_| 0)?,
            _ => short(first, &mut rest)?,
        };
        numbers = [numbers[1], value.max(0) as usize];
    }
    found
}

/// The subroutines of the font or subfont that `dictionary` describes.
fn own_routines<'a>(table: &'a [u8], dictionary: &[u8]) -> Option<List<'a>> {
    let [length, at] = entry(dictionary, PRIVATE)?;
    let private = table.get(at..)?;
    let [_, offset] = entry(private.get(..length.min(4096))?, ROUTINES)?;
    Some(List::read(private.get(offset..)?)?.0)
}

fn subfont_of(choices: &[u8], glyph: usize) -> Option<usize> {
    if *choices.first()? == 0 {
        return number(choices, 1 + glyph, 1);
    }
    let ranges: &[[u8; 3]] = choices.get(3..)?.as_chunks().0.get(..number(choices, 1, 2)?)?;
    let after = ranges.partition_point(|range| number(range, 0, 2) <= Some(glyph));
    number(ranges.get(after.checked_sub(1)?)?, 2, 1)
}

fn run_all(table: &[u8]) -> Option<()> {
    let (_names, rest) = List::read(table.get(number(table, 2, 1)?.max(4)..)?)?;
    let (tops, rest) = List::read(rest)?;
    let (shared, _) = List::read(List::read(rest)?.1)?;
    let top = tops.get(0)?;
    let at = |key| table.get(entry(top, key)?[1]..);
    let (glyphs, _) = List::read(at(GLYPHS)?)?;
    // A large font is split into subfonts, each with subroutines of its own.
    let (dictionaries, choices) = match entry(top, IS_SPLIT) {
        Some(_) => (List::read(at(SUBFONTS)?)?.0, Some(at(SUBFONT_OF_GLYPH)?)),
        None => (tops, None),
    };
    let own = |index| own_routines(table, dictionaries.get(index)?);
    let own: Vec<_> = (0..dictionaries.count.min(256)).map(|index| own(index).unwrap_or_default()).collect();
    let mut left = table.len().saturating_mul(BYTE_LIMIT);
    for glyph in 0..glyphs.count {
        let own = *own.get(choices.map_or(Some(0), |choices| subfont_of(choices, glyph))?)?;
        let mut run = Run { shared, own, numbers: 0, last: None, stems: 0, steps: 0 };
        run.follow(glyphs.get(glyph)?, 0)?;
        left = left.checked_sub(run.steps)?;
    }
    Some(())
}

/// As much of one glyph's state as decides where its instructions lead.
struct Run<'a> {
    shared: List<'a>,
    own: List<'a>,
    /// How many numbers are waiting, and the last of them if it is known.
    numbers: usize,
    last: Option<i32>,
    stems: usize,
    steps: usize,
}

impl Run<'_> {
    fn follow(&mut self, mut code: &[u8], depth: u32) -> Option<()> {
        while let Some(&first) = code.split_off_first() {
            self.steps += 1;
            if self.steps > GLYPH_LIMIT || depth > DEPTH_LIMIT {
                return None;
            }
            match first {
                255 => (self.numbers, self.last) = (self.numbers + 1, Some(long(&mut code)? / 65_536)),
                28 | 32.. => (self.numbers, self.last) = (self.numbers + 1, Some(short(first, &mut code)?)),
                10 => self.call(self.own, depth)?,
                29 => self.call(self.shared, depth)?,
                11 | 14 => break,
                _ => {
                    if matches!(first, 1 | 3 | 18 | 19 | 20 | 23) {
                        self.stems += self.numbers / 2;
                    }
                    // A hint mask is followed by a bit for each stem, and an escape by one byte.
                    let data =
                        if matches!(first, 19 | 20) { self.stems.div_ceil(8) } else { (first == 12).into() };
                    code.split_off(..data)?;
                    (self.numbers, self.last) = (0, None);
                }
            }
        }
        Some(())
    }

    fn call(&mut self, routines: List<'_>, depth: u32) -> Option<()> {
        let bias = match routines.count {
            ..1240 => 107,
            1240..33_900 => 1131,
            _ => 32_768,
        };
        let index = usize::try_from(self.last.take()? + bias).ok()?;
        self.numbers -= 1;
        self.follow(routines.get(index)?, depth + 1)
    }
}

#[test]
fn routines_that_multiply_are_found() {
    let list = |items: &[Vec<u8>]| {
        let ends = (0..=items.len()).map(|count| items[..count].concat().len() as u8 + 1);
        [vec![0, items.len() as u8, 1], ends.collect(), items.concat()].concat()
    };
    // Each of nine subroutines calls the next so many times.
    let table = |calls: usize| {
        let mut routines: Vec<_> = (1..9).map(|next| [32 + next, 29].repeat(calls)).collect();
        routines.push(vec![11]);
        let start = |at: usize| {
            let top = list(&[vec![28, 0, at as u8, 17]]);
            [vec![1, 0, 4, 1], list(&[b"A".into()]), top, vec![0, 0], list(&routines)].concat()
        };
        [start(start(0).len()), list(&[vec![32, 29, 14]])].concat()
    };
    assert!(are_within_limit(&table(1)) && are_within_limit(&table(2)));
    assert!(!are_within_limit(&table(10)));
}
