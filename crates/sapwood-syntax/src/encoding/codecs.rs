//! The encodings that Python knows, by name. `tests/test_encodings.py` compares every code of each with Python's.

use encoding_rs as web;

use super::codec::Rule::{Gap, HighBytesOnly, Is, Like, Run, Without};
use super::codec::Table::{Dos, Empty, Web};
use super::codec::{Codec, Rule, Shape, Table};

/// What a name in a coding declaration means.
pub(super) enum Lookup {
    Utf8,
    Table(&'static Codec),
    /// Python can read it, and Sapwood has no table that is the same.
    Unsupported,
    /// A codec such as `hex`.
    NotText,
    Unknown,
}

/// Finds a codec as Python does: letter case and the kind of punctuation between words do not matter.
pub(super) fn lookup(name: &str) -> Lookup {
    let words: Vec<&str> = name.split(['-', '_']).filter(|word| !word.is_empty()).collect();
    let name = words.join("_").to_ascii_lowercase();
    let undotted = name.replace('.', "_");
    let is = |module: &str, aliases: &str| {
        module == name || aliases.split_whitespace().any(|alias| alias == name || alias == undotted)
    };
    let is_in = |list: &str| {
        list.split(", ").map(|names| names.split_once(' ').unwrap_or((names, ""))).any(|names| is(names.0, names.1))
    };
    if is("utf_8", "u8 utf utf8 utf8_ucs2 utf8_ucs4 cp65001") || name == "utf_8_sig" {
        Lookup::Utf8
    } else if let Some(codec) = CODECS.iter().find(|codec| is(codec.name, codec.aliases)) {
        Lookup::Table(codec)
    } else if is_in(UNSUPPORTED) {
        Lookup::Unsupported
    } else if is_in(NOT_TEXT) {
        Lookup::NotText
    } else {
        Lookup::Unknown
    }
}

const fn one_byte(name: &'static str, aliases: &'static str, table: Table, rules: &'static [Rule]) -> Codec {
    Codec { name, aliases, shape: Shape::One, table, rules }
}

/// ISO 8859 has control characters where Windows has letters.
const CONTROLS: Rule = Run(0x80, 0x9F, '\u{80}');
/// The libraries fill the holes of a code page with control characters.
const NO_CONTROLS: Rule = Without('\u{80}', '\u{9F}');
const NO_PRIVATE_USE: Rule = Without('\u{E000}', '\u{F8FF}');

/// Python's Big5 lacks the Hong Kong supplement, and has the kana, Cyrillic letters and numbers in another order.
const ETEN: &[Rule] = &[
    Gap(0x8140, 0xA0FE),
    Gap(0xA3C0, 0xA3E0),
    Gap(0xC7FD, 0xC8FE),
    Gap(0xFA40, 0xFEFE),
    Is(0xC6A1, '\u{30FE}'),
    Is(0xC6A4, '\u{3005}'),
    Is(0xC7B3, '\u{401}'),
    Is(0xC7CE, '\u{451}'),
    Run(0xC6A2, 0xC6A3, 'ゝ'),
    Run(0xC6A5, 0xC6F7, 'ぁ'),
    Run(0xC6F8, 0xC6FE, 'ァ'),
    Run(0xC740, 0xC77E, 'エ'),
    Run(0xC7A1, 0xC7B0, 'ョ'),
    Run(0xC7B1, 0xC7B2, 'Д'),
    Run(0xC7B4, 0xC7BA, 'Ж'),
    Run(0xC7BB, 0xC7CD, 'У'),
    Run(0xC7CF, 0xC7E8, 'ж'),
    Run(0xC7E9, 0xC7F2, '①'),
    Run(0xC7F3, 0xC7FC, '⑴'),
];

#[rustfmt::skip]
static CODECS: &[Codec] = &[
    one_byte("ascii",
        "646 ansi_x3.4_1968 ansi_x3_4_1968 ansi_x3.4_1986 cp367 csascii ibm367 iso646_us iso_646.irv_1991 iso_ir_6 \
         us us_ascii",
        Empty, &[]),
    one_byte("latin_1",
        "8859 cp819 csisolatin1 ibm819 iso8859 iso8859_1 iso_8859_1 iso_8859_1_1987 iso_ir_100 l1 latin latin1 \
         charmap",
        Empty, &[Run(0x80, 0xFF, '\u{80}')]),
    one_byte("iso8859_2",
        "csisolatin2 iso_8859_2 iso_8859_2_1987 iso_ir_101 l2 latin2",
        Web(&web::ISO_8859_2_INIT), &[]),
    one_byte("iso8859_3",
        "csisolatin3 iso_8859_3 iso_8859_3_1988 iso_ir_109 l3 latin3",
        Web(&web::ISO_8859_3_INIT), &[]),
    one_byte("iso8859_4",
        "csisolatin4 iso_8859_4 iso_8859_4_1988 iso_ir_110 l4 latin4",
        Web(&web::ISO_8859_4_INIT), &[]),
    one_byte("iso8859_5",
        "csisolatincyrillic cyrillic iso_8859_5 iso_8859_5_1988 iso_ir_144",
        Web(&web::ISO_8859_5_INIT), &[]),
    one_byte("iso8859_6",
        "arabic asmo_708 csisolatinarabic ecma_114 iso_8859_6 iso_8859_6_1987 iso_ir_127",
        Web(&web::ISO_8859_6_INIT), &[]),
    one_byte("iso8859_7",
        "csisolatingreek ecma_118 elot_928 greek greek8 iso_8859_7 iso_8859_7_1987 iso_ir_126",
        Web(&web::ISO_8859_7_INIT), &[]),
    one_byte("iso8859_8",
        "csisolatinhebrew hebrew iso_8859_8 iso_8859_8_1988 iso_ir_138 iso_8859_8_i iso_8859_8_e",
        Web(&web::ISO_8859_8_INIT), &[]),
    one_byte("iso8859_9",
        "csisolatin5 iso_8859_9 iso_8859_9_1989 iso_ir_148 l5 latin5",
        Web(&web::WINDOWS_1254_INIT), &[CONTROLS]),
    one_byte("iso8859_10",
        "csisolatin6 iso_8859_10 iso_8859_10_1992 iso_ir_157 l6 latin6",
        Web(&web::ISO_8859_10_INIT), &[]),
    one_byte("iso8859_11", "thai iso_8859_11 iso_8859_11_2001", Web(&web::WINDOWS_874_INIT), &[CONTROLS]),
    one_byte("iso8859_13", "iso_8859_13 l7 latin7", Web(&web::ISO_8859_13_INIT), &[]),
    one_byte("iso8859_14",
        "iso_8859_14 iso_8859_14_1998 iso_celtic iso_ir_199 l8 latin8",
        Web(&web::ISO_8859_14_INIT), &[]),
    one_byte("iso8859_15", "iso_8859_15 l9 latin9", Web(&web::ISO_8859_15_INIT), &[]),
    one_byte("iso8859_16", "iso_8859_16 iso_8859_16_2001 iso_ir_226 l10 latin10", Web(&web::ISO_8859_16_INIT), &[]),
    one_byte("tis_620",
        "tis620 tis_620_0 tis_620_2529_0 tis_620_2529_1 iso_ir_166",
        Web(&web::WINDOWS_874_INIT), &[CONTROLS, Gap(0xA0, 0xA0)]),
    one_byte("cp874", "874 ms874 windows_874", Web(&web::WINDOWS_874_INIT), &[NO_CONTROLS]),
    one_byte("cp1250", "1250 windows_1250", Web(&web::WINDOWS_1250_INIT), &[NO_CONTROLS]),
    one_byte("cp1251", "1251 windows_1251", Web(&web::WINDOWS_1251_INIT), &[NO_CONTROLS]),
    one_byte("cp1252", "1252 windows_1252", Web(&web::WINDOWS_1252_INIT), &[NO_CONTROLS]),
    one_byte("cp1253", "1253 windows_1253", Web(&web::WINDOWS_1253_INIT), &[NO_CONTROLS]),
    one_byte("cp1254", "1254 windows_1254", Web(&web::WINDOWS_1254_INIT), &[NO_CONTROLS]),
    one_byte("cp1255", "1255 windows_1255", Web(&web::WINDOWS_1255_INIT), &[NO_CONTROLS, Gap(0xCA, 0xCA)]),
    one_byte("cp1256", "1256 windows_1256", Web(&web::WINDOWS_1256_INIT), &[NO_CONTROLS]),
    one_byte("cp1257", "1257 windows_1257", Web(&web::WINDOWS_1257_INIT), &[NO_CONTROLS]),
    one_byte("cp1258", "1258 windows_1258", Web(&web::WINDOWS_1258_INIT), &[NO_CONTROLS]),
    one_byte("koi8_r", "cskoi8r", Web(&web::KOI8_R_INIT), &[]),
    one_byte("koi8_u", "", Web(&web::KOI8_U_INIT), &[Is(0xAE, '\u{255D}'), Is(0xBE, '\u{256C}')]),
    one_byte("mac_roman", "macintosh macroman", Web(&web::MACINTOSH_INIT), &[]),
    one_byte("mac_cyrillic", "maccyrillic", Web(&web::X_MAC_CYRILLIC_INIT), &[]),
    one_byte("mac_iceland", "maciceland", Web(&web::MACINTOSH_INIT), &[
        Is(0xA0, 'Ý'), Is(0xDC, 'Ð'), Is(0xDD, 'ð'), Is(0xDE, 'Þ'), Is(0xDF, 'þ'), Is(0xE0, 'ý'),
    ]),
    one_byte("mac_turkish", "macturkish", Web(&web::MACINTOSH_INIT), &[
        Is(0xDA, 'Ğ'), Is(0xDB, 'ğ'), Is(0xDC, 'İ'), Is(0xDD, 'ı'), Is(0xDE, 'Ş'), Is(0xDF, 'ş'),
        Is(0xF5, '\u{F8A0}'),
    ]),
    one_byte("mac_romanian", "", Web(&web::MACINTOSH_INIT), &[
        Is(0xAE, 'Ă'), Is(0xAF, 'Ș'), Is(0xBE, 'ă'), Is(0xBF, 'ș'), Is(0xDE, 'Ț'), Is(0xDF, 'ț'),
    ]),
    one_byte("mac_croatian", "", Web(&web::MACINTOSH_INIT), &[
        Is(0xA9, 'Š'), Is(0xAE, 'Ž'), Is(0xB4, '∆'), Is(0xB9, 'š'), Is(0xBE, 'ž'), Is(0xC6, 'Ć'), Is(0xC8, 'Č'),
        Is(0xD0, 'Đ'), Is(0xD8, '\u{F8FF}'), Is(0xD9, '©'), Is(0xDE, 'Æ'), Is(0xDF, '»'), Is(0xE0, '–'),
        Is(0xE6, 'ć'), Is(0xE8, 'č'), Is(0xF0, 'đ'), Is(0xF9, 'π'), Is(0xFA, 'Ë'), Is(0xFD, 'Ê'), Is(0xFE, 'æ'),
    ]),
    one_byte("cp1125", "1125 ibm1125 cp866u ruscii", Web(&web::IBM866_INIT), &[
        Is(0xF2, 'Ґ'), Is(0xF3, 'ґ'), Is(0xF4, 'Є'), Is(0xF5, 'є'), Is(0xF6, 'І'), Is(0xF7, 'і'), Is(0xF8, 'Ї'),
        Is(0xF9, 'ї'),
    ]),
    one_byte("kz1048", "kz_1048 rk1048 strk1048_2002", Web(&web::WINDOWS_1251_INIT), &[
        Is(0x8D, 'Қ'), Is(0x8E, 'Һ'), Is(0x9D, 'қ'), Is(0x9E, 'һ'), Is(0xA1, 'Ұ'), Is(0xA2, 'ұ'), Is(0xA3, 'Ә'),
        Is(0xA5, 'Ө'), Is(0xAA, 'Ғ'), Is(0xAF, 'Ү'), Is(0xB4, 'ө'), Is(0xBA, 'ғ'), Is(0xBC, 'ә'), Is(0xBD, 'Ң'),
        Is(0xBE, 'ң'), Is(0xBF, 'ү'), NO_CONTROLS,
    ]),
    one_byte("cp437", "437 cspc8codepage437 ibm437", Dos(437), &[]),
    one_byte("cp720", "", Dos(720), &[]),
    one_byte("cp737", "", Dos(737), &[]),
    one_byte("cp775", "775 cspc775baltic ibm775", Dos(775), &[]),
    one_byte("cp850", "850 cspc850multilingual ibm850", Dos(850), &[]),
    one_byte("cp852", "852 cspcp852 ibm852", Dos(852), &[]),
    one_byte("cp855", "855 csibm855 ibm855", Dos(855), &[]),
    one_byte("cp857", "857 csibm857 ibm857", Dos(857), &[]),
    one_byte("cp858", "858 cp00858 csibm00858 csibm858 ibm00858 ibm858 pc_multilingual_850_euro", Dos(858), &[]),
    one_byte("cp860", "860 csibm860 ibm860", Dos(860), &[]),
    one_byte("cp861", "861 cp_is csibm861 ibm861", Dos(861), &[]),
    one_byte("cp862", "862 cspc862latinhebrew ibm862", Dos(862), &[]),
    one_byte("cp863", "863 csibm863 ibm863", Dos(863), &[]),
    one_byte("cp865", "865 csibm865 ibm865", Dos(865), &[]),
    one_byte("cp866", "866 csibm866 ibm866", Dos(866), &[]),
    one_byte("cp869", "869 cp_gr csibm869 ibm869", Dos(869), &[NO_CONTROLS]),
    Codec {
        name: "gb2312", shape: Shape::Two, table: Web(&web::GB18030_INIT),
        aliases: "chinese csiso58gb231280 euc_cn euccn eucgb2312_cn gb2312_1980 gb2312_80 iso_ir_58 x_mac_simp_chinese",
        rules: &[
            HighBytesOnly, NO_PRIVATE_USE, Is(0xA1A4, '\u{30FB}'), Is(0xA1AA, '\u{2015}'), Gap(0xA2A1, 0xA2AA),
            Gap(0xA2E3, 0xA2E3), Gap(0xA6D9, 0xA6F5), Gap(0xA8BB, 0xA8C0),
        ],
    },
    Codec {
        name: "gbk", shape: Shape::Two, table: Web(&web::GB18030_INIT),
        aliases: "936 cp936 ms936",
        rules: &[
            NO_PRIVATE_USE, Gap(0x8000, 0x80FF), Gap(0xA2E3, 0xA2E3), Gap(0xA3A0, 0xA3A0), Gap(0xA6D9, 0xA6DF),
            Gap(0xA6EC, 0xA6ED), Gap(0xA6F3, 0xA6F3), Gap(0xA8BC, 0xA8BC), Gap(0xA8BF, 0xA8BF), Gap(0xA989, 0xA995),
            Gap(0xFE50, 0xFEA0),
        ],
    },
    // Python has the edition of 2000, in which a few codes are still for private use.
    Codec {
        name: "gb18030", shape: Shape::Gb18030, table: Web(&web::GB18030_INIT),
        aliases: "gb18030_2000",
        rules: &[
            Gap(0x8000, 0x80FF), Run(0xA6D9, 0xA6DF, '\u{E78D}'), Is(0xA3A0, '\u{E5E5}'), Is(0xA6EC, '\u{E794}'),
            Is(0xA6ED, '\u{E795}'), Is(0xA6F3, '\u{E796}'), Is(0xA8BC, '\u{E7C7}'), Is(0xFE59, '\u{E81E}'),
            Is(0xFE61, '\u{E826}'), Is(0xFE66, '\u{E82B}'), Is(0xFE67, '\u{E82C}'), Is(0xFE6D, '\u{E832}'),
            Is(0xFE7E, '\u{E843}'), Is(0xFE90, '\u{E854}'), Is(0xFEA0, '\u{E864}'), Is(0x8135F437, '\u{1E3F}'),
        ],
    },
    Codec {
        name: "big5", shape: Shape::Two, table: Web(&web::BIG5_INIT),
        aliases: "big5_tw csbig5 x_mac_trad_chinese",
        rules: &[
            Like(ETEN), Gap(0xA3E1, 0xA3E1), Gap(0xF9D6, 0xF9FE), Is(0xA145, '\u{2022}'), Is(0xA14E, '\u{FF64}'),
            Is(0xA1C2, '\u{203E}'), Is(0xA1E3, '\u{223C}'), Is(0xA1F2, '\u{2641}'), Is(0xA1F3, '\u{2609}'),
            Is(0xA241, '\u{FF0F}'), Is(0xA242, '\u{FF3C}'), Is(0xA244, '\u{A5}'), Is(0xA246, '\u{A2}'),
            Is(0xA247, '\u{A3}'),
        ],
    },
    Codec {
        name: "cp950", shape: Shape::Two, table: Web(&web::BIG5_INIT),
        aliases: "950 ms950",
        rules: &[Like(ETEN), Is(0xF9FE, '\u{2593}')],
    },
    Codec {
        name: "shift_jis", shape: Shape::ShiftJis, table: Web(&web::SHIFT_JIS_INIT),
        aliases: "csshiftjis shiftjis sjis s_jis x_mac_japanese",
        rules: &[
            Gap(0x80, 0x80), Gap(0x8740, 0x879C), Is(0x8160, '\u{301C}'), Is(0x8161, '\u{2016}'),
            Is(0x817C, '\u{2212}'), Is(0x8191, '\u{A2}'), Is(0x8192, '\u{A3}'), Is(0x81CA, '\u{AC}'),
        ],
    },
    Codec {
        name: "cp932", shape: Shape::Cp932, table: Web(&web::SHIFT_JIS_INIT),
        aliases: "932 ms932 mskanji ms_kanji windows_31j",
        rules: &[Is(0xA0, '\u{F8F0}'), Run(0xFD, 0xFF, '\u{F8F1}')],
    },
    Codec {
        name: "euc_jp", shape: Shape::EucJp, table: Web(&web::EUC_JP_INIT),
        aliases: "eucjp ujis u_jis",
        rules: &[
            Gap(0xADA1, 0xADFC), Gap(0xF9A1, 0xFCFE), Is(0xA1C1, '\u{301C}'), Is(0xA1C2, '\u{2016}'),
            Is(0xA1DD, '\u{2212}'), Is(0xA1F1, '\u{A2}'), Is(0xA1F2, '\u{A3}'), Is(0xA2CC, '\u{AC}'),
            Is(0x8FA2B7, '\u{7E}'),
        ],
    },
    Codec {
        name: "euc_kr", shape: Shape::EucKr, table: Web(&web::EUC_KR_INIT),
        aliases: "euckr korean ksc5601 ks_c_5601 ks_c_5601_1987 ksx1001 ks_x_1001 cseuckr x_mac_korean",
        rules: &[HighBytesOnly],
    },
    Codec { name: "cp949", aliases: "949 ms949 uhc", shape: Shape::Two, table: Web(&web::EUC_KR_INIT), rules: &[] },
];

/// Each module with its aliases, and a comma before the next.
const UNSUPPORTED: &str = "\
    big5hkscs big5_hkscs hkscs, cp037 037 csibm037 ebcdic_cp_ca ebcdic_cp_nl ebcdic_cp_us ebcdic_cp_wt ibm037 \
    ibm039, cp1006, cp1026 1026 csibm1026 ibm1026, cp1140 1140 cp01140 csibm01140 ebcdic_us_37_euro ibm01140 \
    ibm1140, cp273 273 ibm273 csibm273, cp424 424 csibm424 ebcdic_cp_he ibm424, cp500 500 csibm500 ebcdic_cp_be \
    ebcdic_cp_ch ibm500, cp856, cp864 864 csibm864 ibm864, cp875, euc_jis_2004 jisx0213 eucjis2004 euc_jis2004, \
    euc_jisx0213 eucjisx0213, hp_roman8 roman8 r8 cp1051 ibm1051, hz hzgb hz_gb hz_gb_2312, idna, iso2022_jp \
    csiso2022jp iso2022jp iso_2022_jp, iso2022_jp_1 iso2022jp_1 iso_2022_jp_1, iso2022_jp_2 iso2022jp_2 \
    iso_2022_jp_2, iso2022_jp_2004 iso_2022_jp_2004 iso2022jp_2004, iso2022_jp_3 iso2022jp_3 iso_2022_jp_3, \
    iso2022_jp_ext iso2022jp_ext iso_2022_jp_ext, iso2022_kr csiso2022kr iso2022kr iso_2022_kr, johab cp1361 ms1361, \
    koi8_t, mac_arabic, mac_farsi, mac_greek macgreek, mac_latin2 maccentraleurope mac_centeuro maclatin2, palmos, \
    ptcp154 csptcp154 pt154 cp154 cyrillic_asian, punycode, raw_unicode_escape, shift_jis_2004 shiftjis2004 \
    sjis_2004 s_jis_2004, shift_jisx0213 shiftjisx0213 sjisx0213 s_jisx0213, undefined, unicode_escape, utf_16 u16 \
    utf16, utf_16_be unicodebigunmarked utf_16be, utf_16_le unicodelittleunmarked utf_16le, utf_32 u32 utf32, \
    utf_32_be utf_32be, utf_32_le utf_32le, utf_7 u7 utf7 unicode_1_1_utf_7";

/// In the same form.
const NOT_TEXT: &str = "\
    base64_codec base64 base_64, bz2_codec bz2, hex_codec hex, quopri_codec quopri quoted_printable quotedprintable, \
    rot_13 rot13, uu_codec uu, zlib_codec zip zlib";
