//! Why the machine stopped.

sapwood_source::messages! {
    out_of_bounds(index, dimension, name, lower, upper) {
        en: "index {index} is out of bounds: dimension {dimension} of `{name}` is {lower}..{upper}",
        zh: "下标 {index} 越界：`{name}` 第 {dimension} 维的范围是 {lower}..{upper}",
    }
    division_by_zero() { en: "division by zero", zh: "除数为零" }
    null_pointer() { en: "this pointer is null: it points to nothing", zh: "这是空指针，不指向任何对象" }
    outside_memory(address) { en: "no variable lies at address {address}", zh: "地址 {address} 处没有任何变量" }
    overflow() { en: "overflow: this whole number needs more than 64 bits", zh: "溢出：这个整数超出了 64 位" }
    does_not_fit(value, ty) { en: "overflow: `{ty}` cannot hold {value} exactly", zh: "溢出：`{ty}` 无法精确表示 {value}" }
    use_long() { en: "a variable of type `long` holds 64 bits", zh: "`long` 类型的变量有 64 位" }
    may_round() {
        en: "overflow: Python may have an exact `int` here, which a `float` would round from 2**53 on",
        zh: "溢出：Python 在此处可能得到精确的 `int`，而 `float` 从 2**53 起会舍入",
    }
    choose_a_type() {
        en: "give a `float` only values such as `1.0` or `float(n)`, or annotate the variable `long`",
        zh: "请只把 `1.0`、`float(n)` 这样的值赋给 `float`，或把变量标注为 `long`",
    }
    unbound(name) {
        en: "`{name}` is read before it has a value; Python raises `NameError` here",
        zh: "`{name}` 尚未赋值就被读取；Python 在此处会引发 `NameError`",
    }
    give_a_value(name) {
        en: "assign `{name}` first, or give it a value with `--let {name}=VALUE`",
        zh: "请先给 `{name}` 赋值，或用 `--let {name}=值` 给出它的值",
    }
    no_return(name) { en: "`{name}` ended without returning a value", zh: "`{name}` 已结束，却没有返回值" }
    too_many_steps(limit) {
        en: "stopped at the limit of {limit} steps; the program may never end",
        zh: "已达到 {limit} 步的上限；程序可能永远不会结束",
    }
    too_many_calls(limit) {
        en: "stopped at the depth limit of {limit} calls; the recursion may never end",
        zh: "已达到 {limit} 层调用的深度上限；递归可能永远不会结束",
    }
    out_of_memory(limit) { en: "this passes the memory limit of {limit} bytes", zh: "超过了 {limit} 字节的内存上限" }
    raise(option) { en: "`sapwood tac --run {option} N` raises the limit", zh: "可用 `sapwood tac --run {option} N` 提高上限" }
    unknown_width(name) {
        en: "the widths of `{name}` are unknown, so this cannot run; declare every name, as in `int[10] {name};`",
        zh: "`{name}` 的宽度未知，无法运行；请声明所有名字，例如 `int[10] {name};`",
    }
    no_body(name) { en: "`{name}` has no body, so this cannot run", zh: "`{name}` 没有函数体，无法运行" }
    not_name_and_value(given) { en: "`{given}` is not of the form NAME=VALUE", zh: "`{given}` 不是“名字=值”的形式" }
    no_such_input(name) { en: "the outermost block has no variable `{name}`", zh: "最外层的块中没有变量 `{name}`" }
    bad_input(value, name, ty) {
        en: "`{value}` is not a value for `{name}`, whose type is `{ty}`",
        zh: "`{value}` 不能作为 `{name}` 的值，它的类型是 `{ty}`",
    }
    answer(value) { en: "result: {value}", zh: "结果：{value}" }
}
