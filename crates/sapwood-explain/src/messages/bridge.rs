//! What the bridge from Python to three-address code refuses.

sapwood_source::messages! {
    stack_code() { en: "stack code (CPython)", zh: "栈式代码（CPython）" }
    three_address_code() { en: "three-address code", zh: "三地址代码" }

    unsupported(what) { en: "`{what}` cannot be translated to three-address code", zh: "`{what}` 无法翻译为三地址代码" }
    supported() {
        en: "numbers, arrays, assignments, `if`, `while` and `for ... in range(...)` can",
        zh: "可以翻译的有：数、数组、赋值、`if`、`while` 和 `for ... in range(...)`",
    }
    too_large() { en: "this `int` needs more than 64 bits", zh: "这个 `int` 超出了 64 位" }
    power(limit) {
        en: "`**` is translated only for a whole number and a constant exponent from 1 to {limit}",
        zh: "只有底数为整数、指数为 1 到 {limit} 的常量时，`**` 才能翻译",
    }
    not_whole() { en: "Python needs an `int` here, not a `float`", zh: "Python 在此处需要 `int`，而不是 `float`" }
    would_convert(from, to) {
        en: "Python would keep this `{from}` as it is, but the variable is of type `{to}`; convert it, or annotate the variable `{from}`",
        zh: "Python 会原样保留这个 `{from}`，但变量的类型是 `{to}`；请显式转换，或把变量标注为 `{from}`",
    }
    only_range() { en: "`for` is translated only over `range(...)`", zh: "只有遍历 `range(...)` 的 `for` 才能翻译" }
    step() { en: "the step of `range` must be a constant other than 0", zh: "`range` 的步长必须是非零常量" }

    no_type(name, example) {
        en: "`{name}` has no type yet; annotate it first, as in `{name}: {example}`",
        zh: "`{name}` 还没有类型；请先加上标注，例如 `{name}: {example}`",
    }
    changes_type(name) { en: "`{name}` already has another type", zh: "`{name}` 已经是另一种类型" }
    bad_annotation() {
        en: "this annotation must be bool, byte, char, short, int, long, float or double, or an array such as `int[2][3]`",
        zh: "标注必须是 bool、byte、char、short、int、long、float、double，或 `int[2][3]` 这样的数组",
    }
    no_length() { en: "this `list` needs a value, or lengths as in `int[10]`", zh: "这个 `list` 需要初值，或像 `int[10]` 那样写出长度" }
    too_many_subscripts(name, rank) { en: "too many subscripts: `{name}` takes {rank}", zh: "下标过多：`{name}` 只有 {rank} 维" }
    length_of_row() { en: "`len` of a row is translated only for row 0", zh: "对某一行求 `len` 时，只能翻译第 0 行" }
    list_as_value() {
        en: "a whole `list` cannot be used or shared as a value; give every subscript",
        zh: "整个 `list` 不能当作值使用或共享；请写出全部下标",
    }
    list_again() {
        en: "a `list` is translated only as the first value of a name, outside any `if` or loop",
        zh: "`list` 只能作为名字的初值，且不能位于 `if` 或循环之内",
    }
    list_form() {
        en: "a `list` is translated only as `[x, y]`, `[x] * 3` or `[x for _ in range(3)]`, with a constant length above 0",
        zh: "`list` 只能写成 `[x, y]`、`[x] * 3` 或 `[x for _ in range(3)]`，且长度须是正的常量",
    }
    wrong_shape() { en: "this is not a `list` with the lengths of the annotation", zh: "这不是长度与标注一致的 `list`" }
    ragged() { en: "the rows of this `list` differ in length", zh: "这个 `list` 各行的长度不同" }
    shared_rows() {
        en: "`*` makes these rows one and the same `list`; write `[row for _ in range(n)]`",
        zh: "`*` 会使这些行成为同一个 `list`；请写成 `[row for _ in range(n)]`",
    }
    list_too_long(limit) {
        en: "a `list` of more than {limit} cells can only start as zeros; fill it in a loop",
        zh: "超过 {limit} 个元素的 `list` 只能以全零为初值；请用循环填写",
    }
}
