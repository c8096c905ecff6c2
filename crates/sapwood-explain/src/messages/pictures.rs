//! The words in pictures.

sapwood_source::messages! {
    syntax_tree() { en: "The syntax tree", zh: "语法树" }

    in_memory() { en: "In memory", zh: "在内存中" }
    address() { en: "address", zh: "地址" }
    array_in_memory(array) { en: "{array} as a grid and in memory", zh: "{array} 的网格图及其在内存中的排列" }

    declarations() { en: "The offsets and widths of the declarations", zh: "各声明的相对地址和宽度" }
    offset() { en: "offset", zh: "相对地址" }
    width() { en: "width", zh: "宽度" }
    padding() { en: "padding", zh: "填充" }
    first_element(array) { en: "{array} (its first element below)", zh: "{array}（下为首个元素）" }
    total_width(width) { en: "Variables: {width} bytes in all", zh: "变量：共 {width} 字节" }
    frame_width(function, width) { en: "Variables of {function}: {width} bytes in all", zh: "{function} 的变量：共 {width} 字节" }
    too_many_declarations(limit) {
        en: "more than {limit} variables and fields cannot be drawn; `--format json` lists them",
        zh: "变量和字段超过 {limit} 个，无法画出；可用 `--format json` 列出",
    }

    widening() { en: "Widening", zh: "拓宽转换" }
    narrowing() { en: "Narrowing", zh: "窄化转换" }
    same_type(basic) { en: "Both are {basic}, so no conversion is needed.", zh: "两者都是 {basic}，无须转换。" }
    widens(from, to, path) { en: "{from} widens to {to}: {path}.", zh: "{from} 可以拓宽为 {to}：{path}。" }
    is_above(from, to) {
        en: "{from} does not widen to {to}: it is higher in the hierarchy.",
        zh: "{from} 不能拓宽为 {to}：它在类型层次中的位置更高。",
    }
    unrelated(from, to) {
        en: "{from} does not widen to {to}: the hierarchy is a partial order, and neither is above the other.",
        zh: "{from} 不能拓宽为 {to}：类型层次是偏序，两者谁也不在谁之上。",
    }
    not_a_number(from, to) {
        en: "{from} does not convert to {to}: bool is not a number, and is outside the hierarchy.",
        zh: "{from} 不能转换为 {to}：bool 不是数值类型，不在类型层次之中。",
    }
    narrows(to, path) {
        en: "A cast to {to} narrows it, and may lose information: {path}.",
        zh: "强制转换为 {to} 属于窄化，可能丢失信息：{path}。",
    }
    max_is(from, to, max) {
        en: "max({from}, {to}) = {max}, the lowest type that both widen to.",
        zh: "max({from}, {to}) = {max}，即两者都能拓宽到的最低类型。",
    }
    no_max(from, to) { en: "max({from}, {to}) does not exist.", zh: "max({from}, {to}) 不存在。" }
}
