//! What the lexer and the parser refuse.

sapwood_source::messages! {
    expected(wanted, found) { en: "expected {wanted}, found `{found}`", zh: "此处应为 {wanted}，却遇到 `{found}`" }
    expected_at_end(wanted) { en: "expected {wanted}, but the program ends", zh: "此处应为 {wanted}，但程序已结束" }
    an_expression() { en: "an expression", zh: "表达式" }
    a_name() { en: "a name", zh: "名字" }
    a_type() { en: "a type", zh: "类型" }
    lower_case(word) { en: "keywords are in lower case: `{word}`", zh: "关键字须小写：`{word}`" }
    not_a_type(word) {
        en: "`{word}` is not a type; the types are bool, byte, char, short, int, long, float, double and record",
        zh: "`{word}` 不是类型；类型有 bool、byte、char、short、int、long、float、double 和 record",
    }
    written_as(word, form) {
        en: "the language has no `{word}`; use `{form}`",
        zh: "本语言没有 `{word}`；请改用 `{form}`",
    }
    assigns_in_condition() {
        en: "this assigns, since it is in parentheses; to compare, write `==`",
        zh: "括号中的这个符号表示赋值；比较应写作 `==`",
    }
    unclosed_brace() { en: "this `{{` is never closed", zh: "这个 `{{` 没有配对的 `}}`" }
    unclosed_comment() { en: "this comment is never closed with `*/`", zh: "这条注释缺少结尾的 `*/`" }
    stray_character(character) { en: "`{character}` has no meaning here", zh: "无法识别的字符 `{character}`" }
    not_utf8() { en: "this is not UTF-8 text; save the file as UTF-8", zh: "这不是 UTF-8 文本；请把文件另存为 UTF-8 编码" }
    no_strings() {
        en: "the language has no strings; a character is written `'A'`",
        zh: "本语言没有字符串；字符写作 `'A'`",
    }
    no_preprocessor() {
        en: "the language has no `#` lines; a comment starts with `//`",
        zh: "本语言没有以 `#` 开头的行；注释以 `//` 开头",
    }
    no_bit_operators() {
        en: "the language has no bitwise operators; the logical ones are `&&`, `||` and `!`",
        zh: "本语言没有位运算符；逻辑运算符是 `&&`、`||` 和 `!`",
    }
    no_power() {
        en: "the language has no `**`; write a square as `a * a`, and a product with a pointer as `a * *p`",
        zh: "本语言没有 `**`；平方写作 `a * a`，与指针所指的值相乘写作 `a * *p`",
    }
    bad_number() { en: "this is neither a number nor a name", zh: "这既不是数，也不是名字" }
    number_too_large() { en: "this number is too large for any type", zh: "这个数太大，任何类型都放不下" }
    bad_character() {
        en: "a character literal holds one byte, as `'A'` and `'\\n'` do",
        zh: "字符常量只能含一个字节，例如 `'A'` 或 `'\\n'`",
    }
    too_deep(limit) { en: "the program nests more than {limit} levels deep", zh: "程序嵌套超过 {limit} 层" }
}
