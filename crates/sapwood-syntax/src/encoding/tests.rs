use super::*;

/// Checks the last line of the text and the name of the encoding, or the message and place of the error.
#[track_caller]
fn check(bytes: &[u8], want: &str) {
    let got = match decode(bytes) {
        Ok(file) => {
            assert_eq!(file.encode(&format!("{}\n", file.text)), Ok([bytes, b"\n"].concat()));
            format!("{} in {}", file.text.rsplit(['\r', '\n']).next().unwrap(), file.encoding)
        }
        Err(error) => format!("{}:{}: {}", error.line, error.column, error.message),
    };
    assert_eq!(got, want);
}

#[test]
fn utf8_is_borrowed_without_its_mark() {
    let file = decode("\u{feff}ż = 1".as_bytes()).unwrap();
    assert!(matches!(file.text, Cow::Borrowed("ż = 1")) && file.has_bom);
    check("\u{feff}# coding: UTF_8-unix\nż".as_bytes(), "ż in utf-8");
}

#[test]
fn a_declaration_is_a_comment_at_the_top() {
    check(b"# gr\xf6\xdfe\n# vim: set fileencoding=latin-1 :\nma\xdf", "maß in iso-8859-1");
    check(b"\r\n \x0c# coding=Windows-1251\r\xe6", "ж in Windows-1251");
    check(b"# coding: cp1251\n# coding: latin-1\n\xe6", "ж in cp1251");
    check(b"# coding coding: coding: gbk\nx", "0:-1: unknown encoding: coding");
    check(b"x = 1 # coding: gbk\n# coding: gbk\nx", "x in utf-8");
    check(b"#\n#\n# coding: gbk\nx", "x in utf-8");
}

#[test]
fn faults_get_cpythons_messages() {
    check(
        b"#\r\n\xc3\xa9 = '\xe9'",
        "2:6: Non-UTF-8 code starting with '\\xe9' on line 2, but no encoding declared; \
         see https://peps.python.org/pep-0263/ for details",
    );
    check(b"\xff\0", "0:0: source code string cannot contain null bytes");
    check(b"\xef\xbb\xbf\n# coding: utf8", "2:0: encoding problem: utf8 with BOM");
    check(
        b"#coding:u8\r\n\xe4\xb8",
        "0:-1: 'utf-8' codec can't decode bytes in position 11-12: invalid continuation byte",
    );
    check(
        b"#coding:gbk\r\n\x81",
        "0:-1: 'gbk' codec can't decode byte 0x81 in position 12: illegal multibyte sequence",
    );
    check(b"#coding:johab\n", "0:-1: Sapwood cannot read the encoding 'johab': save the file as UTF-8");
}

#[test]
fn characters_keep_their_bytes() {
    // Code page 932 has two codes for this character.
    check(b"#coding:cp932\n\xed\x40", "纊 in cp932");
    check(b"#coding:cp932\n\xfa\x5c", "纊 in cp932");
    let both = decode(b"#coding:cp932\n\xed\x40\xfa\x5c").unwrap();
    assert_eq!(both.encode("纊"), Err(EncodeError::Ambiguous("cp932")));
    check(b"#coding:euc-kr\n\xa4\xd4\xa4\xa8\xa4\xc7\xa4\xb1", "똠 in euc-kr");
}

#[test]
fn new_characters_are_written_as_python_reads_them() {
    let encode = |name: &str, text: &str| {
        let heading = format!("#coding:{name}\n");
        let bytes = decode(heading.as_bytes()).unwrap().encode(&format!("{heading}{text}"));
        bytes.map(|bytes| bytes[heading.len()..].to_vec())
    };
    assert_eq!(encode("shift_jis", "〜日"), Ok(b"\x81\x60\x93\xfa".to_vec()));
    assert_eq!(encode("cp437", "é"), Ok(b"\x82".to_vec()));
    assert_eq!(encode("latin-1", "€"), Err(EncodeError::Missing { character: '€', encoding: "latin_1" }));
    assert_eq!(encode("gbk", "€"), Err(EncodeError::Missing { character: '€', encoding: "gbk" }));
}

#[test]
fn a_change_may_not_declare_another_encoding() {
    let file = decode(b"import os\n# coding: latin-1\n").unwrap();
    assert_eq!(file.encode("# coding: latin-1\n'é'"), Err(EncodeError::Redeclared));
    assert_eq!(file.encode("# encoding: see below\n"), Err(EncodeError::Redeclared));
    assert!(file.encode("# coding: latin-1\n'e'").is_ok());
    assert_eq!(decode(b"# coding: gbk").unwrap().encode("'中'"), Err(EncodeError::Redeclared));
}
