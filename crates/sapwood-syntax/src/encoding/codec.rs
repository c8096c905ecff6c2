//! Python's table-driven codecs, each made of a library's table and the rules by which Python's differs.

use std::borrow::Cow;

use encoding_rs::Encoding;
use oem_cp::code_table::DECODING_TABLE_CP_MAP;
use oem_cp::code_table_type::TableType;
use rustc_hash::FxHashMap;

use super::EncodeError;

/// A codec that agrees with ASCII and has no state.
#[derive(Debug)]
pub(super) struct Codec {
    /// The name of its module in Python's `encodings` package.
    pub name: &'static str,
    /// Its other names, separated by spaces.
    pub aliases: &'static str,
    pub shape: Shape,
    pub table: Table,
    /// The first that applies decides.
    pub rules: &'static [Rule],
}

/// How many bytes a character takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Shape {
    One,
    Two,
    ShiftJis,
    Cp932,
    EucJp,
    EucKr,
    Gb18030,
}

/// Where the characters come from.
#[derive(Debug)]
pub(super) enum Table {
    Empty,
    /// A table of the WHATWG Encoding Standard.
    Web(&'static Encoding),
    /// A DOS code page.
    Dos(u16),
}

/// The bytes of one character, as a big-endian number.
type Code = u64;

/// A way in which Python's codec differs from the library's table.
#[derive(Debug)]
pub(super) enum Rule {
    /// The code stands for this character.
    Is(Code, char),
    /// The codes from the first to the last stand for consecutive characters.
    Run(Code, Code, char),
    /// The codes from the first to the last stand for nothing.
    Gap(Code, Code),
    /// The codes that the table gives these characters stand for nothing.
    Without(char, char),
    /// Both bytes of a code are 0xA1 or more.
    HighBytesOnly,
    /// Rules that several codecs share.
    Like(&'static [Rule]),
}

impl Codec {
    /// The text, or the message of Python's `UnicodeDecodeError`.
    pub fn decode<'a>(&self, bytes: &'a [u8]) -> Result<Cow<'a, str>, String> {
        if let Some(ascii) = bytes.is_ascii().then(|| simdutf8::basic::from_utf8(bytes).ok()).flatten() {
            return Ok(ascii.into());
        }
        Ok(self.read(bytes)?.0.into())
    }

    /// Encodes `text`, spelling each character as the file `model` does.
    pub fn encode_like(&self, model: &[u8], text: &str) -> Result<Vec<u8>, EncodeError> {
        let (old_text, seen) = self.read(model).map_err(|_| EncodeError::Ambiguous(self.name))?;
        let mut spellings = seen.into_iter().map(|(code, character)| (character, code)).collect();
        if self.write(&old_text, &mut spellings)? != model {
            return Err(EncodeError::Ambiguous(self.name));
        }
        self.write(text, &mut spellings)
    }

    /// The text, and the codes beyond ASCII that it has.
    fn read(&self, bytes: &[u8]) -> Result<(String, FxHashMap<Code, char>), String> {
        let mut text = String::with_capacity(bytes.len() + bytes.len() / 2);
        let mut seen = FxHashMap::default();
        let mut rest = bytes;
        while let Some(&first) = rest.first() {
            if first.is_ascii() {
                text.push(first.into());
                rest = &rest[1..];
                continue;
            }
            let at = bytes.len() - rest.len();
            let Some((sequence, after)) = rest.split_at_checked(self.shape.len(rest)) else {
                return Err(cannot_decode(self.name, at, rest, "incomplete multibyte sequence"));
            };
            text.push(match seen.get(&pack(sequence)) {
                Some(&character) => character,
                None => {
                    let character = self.character(sequence).ok_or_else(|| self.undefined(at, first))?;
                    seen.insert(pack(sequence), character);
                    character
                }
            });
            rest = after;
        }
        Ok((text, seen))
    }

    fn write(&self, text: &str, spellings: &mut FxHashMap<char, Code>) -> Result<Vec<u8>, EncodeError> {
        let mut bytes = Vec::with_capacity(text.len());
        for character in text.chars() {
            let code = match spellings.get(&character) {
                _ if character.is_ascii() => character.into(),
                Some(&code) => code,
                None => {
                    let code = self.code(character).ok_or(EncodeError::Missing { character, encoding: self.name })?;
                    spellings.insert(character, code);
                    code
                }
            };
            bytes.extend(unpack(code));
        }
        Ok(bytes)
    }

    /// The character that a whole sequence, which does not start with ASCII, stands for.
    fn character(&self, sequence: &[u8]) -> Option<char> {
        if let [0xA4, 0xD4, 0xA4, initial, 0xA4, vowel, 0xA4, last] = *sequence {
            return hangul_syllable(initial, vowel, last);
        }
        let listed = match self.table {
            Table::Empty => None,
            Table::Web(table) => table.decode_without_bom_handling_and_without_replacement(sequence).and_then(|text| {
                let mut characters = text.chars();
                characters.next().filter(|_| characters.next().is_none())
            }),
            Table::Dos(page) => match DECODING_TABLE_CP_MAP.get(&page)? {
                TableType::Complete(table) => Some(table[usize::from(sequence[0] - 0x80)]),
                TableType::Incomplete(table) => table[usize::from(sequence[0] - 0x80)],
            },
        };
        self.rules.iter().find_map(|rule| rule.apply(sequence, listed)).unwrap_or(listed)
    }

    /// A code that decodes to `character`: the library's choice if that does, or else the lowest.
    fn code(&self, character: char) -> Option<Code> {
        let suggested = match self.table {
            Table::Web(table) => Some(pack(&table.encode(character.encode_utf8(&mut [0; 4])).0)),
            _ => None,
        };
        let by_rule =
            self.rules.iter().filter_map(|rule| if let Rule::Is(code, _) = rule { Some(*code) } else { None });
        let all = (0x80..=0xFF).chain(0x8140..=0xFEFE).chain(0x8F_A1A1..=0x8F_FEFE);
        suggested.into_iter().chain(by_rule).chain(all).find(|&code| {
            let sequence: Vec<u8> = unpack(code).collect();
            !sequence[0].is_ascii()
                && self.shape.len(&sequence) == sequence.len()
                && self.character(&sequence) == Some(character)
        })
    }

    fn undefined(&self, at: usize, byte: u8) -> String {
        let (name, reason) = match self.shape {
            Shape::One if self.name == "ascii" => (self.name, "ordinal not in range(128)"),
            Shape::One => ("charmap", "character maps to <undefined>"),
            _ => (self.name, "illegal multibyte sequence"),
        };
        cannot_decode(name, at, &[byte], reason)
    }
}

/// The text of a `UnicodeDecodeError` about the bytes `broken`, which start at `at`.
pub(super) fn cannot_decode(codec: &str, at: usize, broken: &[u8], reason: &str) -> String {
    match broken {
        [byte] => format!("'{codec}' codec can't decode byte 0x{byte:02x} in position {at}: {reason}"),
        _ => format!("'{codec}' codec can't decode bytes in position {at}-{}: {reason}", at + broken.len() - 1),
    }
}

impl Rule {
    /// What `sequence`, which the table gives as `listed`, stands for, if this rule has a say.
    fn apply(&self, sequence: &[u8], listed: Option<char>) -> Option<Option<char>> {
        let code = pack(sequence);
        match *self {
            Self::Is(only, character) => (code == only).then_some(Some(character)),
            Self::Run(first, last, start) => {
                (first..=last).contains(&code).then(|| char::from_u32(u32::from(start) + (code - first) as u32))
            }
            Self::Gap(first, last) => (first..=last).contains(&code).then_some(None),
            Self::Without(first, last) => (first..=last).contains(&listed?).then_some(None),
            Self::HighBytesOnly => sequence.iter().any(|&byte| byte < 0xA1).then_some(None),
            Self::Like(rules) => rules.iter().find_map(|rule| rule.apply(sequence, listed)),
        }
    }
}

impl Shape {
    /// The length of the character that `bytes`, which does not start with ASCII, starts with.
    fn len(self, bytes: &[u8]) -> usize {
        match (self, bytes) {
            (Self::One, _) => 1,
            (Self::ShiftJis, [0x80 | 0xA0..=0xDF | 0xEB.., ..]) | (Self::Cp932, [0x80 | 0xA0..=0xDF | 0xFD.., ..]) => 1,
            (Self::EucJp, [0x8F, ..]) => 3,
            (Self::Gb18030, [_, b'0'..=b'9', ..]) => 4,
            (Self::EucKr, [0xA4, 0xD4, ..]) => 8,
            _ => 2,
        }
    }
}

fn pack(sequence: &[u8]) -> Code {
    sequence.iter().fold(0, |code, &byte| code << 8 | Code::from(byte))
}

fn unpack(code: Code) -> impl Iterator<Item = u8> {
    code.to_be_bytes().into_iter().skip((code.leading_zeros() as usize / 8).min(7))
}

/// KS X 1001 writes a syllable that it has no code for as a filler and three letters, the last of which may be the filler.
fn hangul_syllable(initial: u8, vowel: u8, last: u8) -> Option<char> {
    let index = |letters: &str, byte: u8| {
        letters.chars().position(|letter| u32::from(letter) - u32::from('ㄱ') + 0xA1 == u32::from(byte))
    };
    let initial = index("ㄱㄲㄴㄷㄸㄹㅁㅂㅃㅅㅆㅇㅈㅉㅊㅋㅌㅍㅎ", initial)?;
    let vowel = index("ㅏㅐㅑㅒㅓㅔㅕㅖㅗㅘㅙㅚㅛㅜㅝㅞㅟㅠㅡㅢㅣ", vowel)?;
    let last = index("\u{3164}ㄱㄲㄳㄴㄵㄶㄷㄹㄺㄻㄼㄽㄾㄿㅀㅁㅂㅄㅅㅆㅇㅈㅊㅋㅌㅍㅎ", last)?;
    char::from_u32(u32::from('가') + ((initial * 21 + vowel) * 28 + last) as u32)
}
