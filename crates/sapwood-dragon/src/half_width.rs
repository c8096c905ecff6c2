/// The character that a Chinese keyboard, a word processor or a PDF stands in for. Every ellipsis gives `…`.
pub(crate) fn half_width(character: char) -> char {
    match character {
        '\0'..='\x7f' => character,
        '！'..='～' => char::from((u32::from(character) - 0xFEE0) as u8),
        '【' | '〔' => '[',
        '】' | '〕' => ']',
        '《' | '〈' => '<',
        '》' | '〉' => '>',
        '‘' | '’' => '\'',
        '“' | '”' => '"',
        '、' => ',',
        '。' | '·' => '.',
        '‥' | '⋯' | '〜' => '…',
        '−' | '–' | '—' => '-',
        '×' | '∗' => '*',
        '÷' => '/',
        '\u{feff}' | '\u{200b}' => ' ',
        _ if character.is_whitespace() => ' ',
        other => other,
    }
}
