//! What the headers of an executable say: ELF on Linux, PE on Windows, and Mach-O on macOS.

use std::io::{self, Read, Seek, SeekFrom};

/// The headers of all three lie within this many bytes of the start.
const HEAD: u64 = 1 << 16;

/// Where a PE file says whether it wants a console, from its signature; and the two answers.
const SUBSYSTEM: u64 = 92;
const WINDOWED: u8 = 2;
const CONSOLE: u64 = 3;

/// How a pack starts, as every zip does.
const ZIP: &[u8] = b"PK\x03\x04";

/// Marks a Windows program as one that opens no console beside its window.
///
/// Any other stays as it is. On Apple silicon, one changed byte would break the signature that lets it run.
pub fn drop_console(program: &mut [u8]) {
    let head = Head(program);
    if let Some(at) =
        head.signature().map(|pe| pe + SUBSYSTEM).filter(|&at| head.number(at, 2) == Some(CONSOLE))
    {
        program[at as usize] = WINDOWED;
    }
}

/// Whether a program that does not end in a whole pack has lost its end: it is shorter than its own headers
/// say, or a pack begins where they say that it ends.
pub fn is_cut_short(mut program: impl Read + Seek) -> io::Result<bool> {
    let mut read = |at, count| {
        let mut bytes = Vec::new();
        program.seek(SeekFrom::Start(at))?;
        program.by_ref().take(count).read_to_end(&mut bytes).map(|_| bytes)
    };
    let Some(last) = Head(&read(0, HEAD)?).length().and_then(|length| length.checked_sub(1)) else {
        return Ok(false);
    };
    Ok(match read(last, 1 + ZIP.len() as u64)?.split_first() {
        None => true,
        Some((_, after)) => !after.is_empty() && ZIP.starts_with(after),
    })
}

struct Head<'a>(&'a [u8]);

impl Head<'_> {
    /// The program's bytes, without any that were added. Only little-endian, 64-bit ELF and Mach-O are known.
    fn length(&self) -> Option<u64> {
        match self.0 {
            [0x7f, b'E', b'L', b'F', 2, 1, ..] => self.elf_length(),
            [0xcf, 0xfa, 0xed, 0xfe, ..] => self.mach_length(),
            _ => self.pe_length(self.signature()?),
        }
    }

    /// The end of the table of sections, or of the last segment.
    fn elf_length(&self) -> Option<u64> {
        let sections = self.number(0x28, 8)?.checked_add(self.number(0x3a, 2)? * self.number(0x3c, 2)?)?;
        let (table, size) = (self.number(0x20, 4)?, self.number(0x36, 2)?);
        (0..self.number(0x38, 2)?).map(|index| table + index * size).try_fold(sections, |end, segment| {
            Some(end.max(self.number(segment + 8, 8)?.checked_add(self.number(segment + 32, 8)?)?))
        })
    }

    /// The end of the last section, or of a certificate after it.
    fn pe_length(&self, pe: u64) -> Option<u64> {
        let directories = pe + if self.number(pe + 24, 2)? == 0x20b { 136 } else { 120 };
        let certificate = self.number(directories + 32, 4)? + self.number(directories + 36, 4)?;
        let table = pe + 24 + self.number(pe + 20, 2)?;
        (0..self.number(pe + 6, 2)?).map(|index| table + index * 40).try_fold(certificate, |end, section| {
            Some(end.max(self.number(section + 20, 4)? + self.number(section + 16, 4)?))
        })
    }

    /// The end of the last segment, which holds the signature.
    fn mach_length(&self) -> Option<u64> {
        const SEGMENT: u64 = 0x19;
        let (mut command, mut end) = (32, 0);
        for _ in 0..self.number(16, 4)?.min(HEAD) {
            if self.number(command, 4)? == SEGMENT {
                end = self.number(command + 40, 8)?.checked_add(self.number(command + 48, 8)?)?.max(end);
            }
            command += self.number(command + 4, 4)?;
        }
        Some(end)
    }

    /// Where `PE` stands, in a Windows program.
    fn signature(&self) -> Option<u64> {
        self.number(0x3c, 4).filter(|&at| self.0.starts_with(b"MZ") && self.number(at, 4) == Some(0x4550))
    }

    fn number(&self, at: u64, size: usize) -> Option<u64> {
        let bytes = self.0.get(usize::try_from(at).ok()?..)?.get(..size)?;
        Some(bytes.iter().rfold(0, |number, &byte| number << 8 | u64::from(byte)))
    }
}

#[cfg(test)]
mod tests {
    use std::io::Cursor;

    use super::*;

    /// 2,048 bytes, with these numbers at these places.
    fn program(numbers: &[(usize, u32)]) -> Vec<u8> {
        let mut bytes = vec![0; 2048];
        numbers.iter().for_each(|&(at, number)| bytes[at..at + 4].copy_from_slice(&number.to_le_bytes()));
        bytes
    }

    /// For the console, with two sections.
    fn pe() -> Vec<u8> {
        let header = [(0, 0x5a4d), (0x3c, 128), (128, 0x4550), (134, 2), (148, 240), (152, 0x20b), (220, 3)];
        program(&[&header[..], &[(408, 512), (412, 1024), (448, 512), (452, 1536)]].concat())
    }

    /// Two segments, and another command between them.
    fn mach() -> Vec<u8> {
        let first = [(0, 0xfeed_facf), (16, 3), (32, 0x19), (36, 72), (80, 1024), (104, 0x1b), (108, 24)];
        program(&[&first[..], &[(128, 0x19), (132, 72), (168, 1024), (176, 1024)]].concat())
    }

    #[test]
    fn a_program_is_cut_short_unless_it_ends_where_it_says_or_goes_on_with_something_else() {
        let mut programs = vec![pe(), mach()];
        // MinGW leaves symbols after the sections.
        if !cfg!(all(windows, target_env = "gnu")) {
            programs.push(std::fs::read(std::env::current_exe().unwrap()).unwrap());
        }
        for whole in programs {
            let is_cut = |lost: usize, added: &[u8]| {
                is_cut_short(Cursor::new([&whole[..whole.len() - lost], added].concat())).unwrap()
            };
            assert!(!is_cut(0, b"") && !is_cut(0, b"Padding"));
            assert!(is_cut(1, b"") && is_cut(0, b"P") && is_cut(0, b"PK\x03\x04 and so on"));
        }
        assert!(!is_cut_short(Cursor::new(b"#!/bin/sh")).unwrap());
    }

    #[test]
    fn only_a_windows_program_loses_its_console() {
        let changes = |before: Vec<u8>| {
            let mut after = before.clone();
            drop_console(&mut after);
            (0..after.len())
                .filter(|&at| after[at] != before[at])
                .map(|at| (at, after[at]))
                .collect::<Vec<_>>()
        };
        assert_eq!([changes(pe()), changes(mach()), changes(b"MZ".into())], [vec![(220, 2)], vec![], vec![]]);
    }
}
