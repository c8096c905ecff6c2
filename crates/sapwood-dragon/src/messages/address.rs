//! Messages about arrays in memory.

use sapwood_source::{Lang, messages};

use crate::Order;

/// "by rows" or "by columns".
pub fn order_word(lang: Lang, order: Order) -> String {
    if order == Order::Row { by_rows(lang) } else { by_columns(lang) }
}

/// What `order` keeps together: "rows" or "columns".
pub fn line_word(lang: Lang, order: Order) -> String {
    if order == Order::Row { rows(lang) } else { columns(lang) }
}

/// "1 element", or "n elements".
pub fn elements(lang: Lang, count: &str) -> String {
    if count == "1" { one_element(lang) } else { many_elements(lang, count) }
}

messages! {
    // Notation
    expected(what, found) { en: "expected {what}, found {found}", zh: "此处应为{what}，却遇到{found}" }
    the_end() { en: "the end", zh: "结尾" }
    a_quantity() { en: "a number or a symbol", zh: "数或符号" }
    bad_number(text) {
        en: "`{text}` is not a whole number that fits: write it like 1000, 0x3E8 or 3E8H",
        zh: "`{text}` 不是可以表示的整数：请写成 1000、0x3E8 或 3E8H 的形式",
    }
    unknown_type(word) { en: "the width of `{word}` is not known", zh: "不知道 `{word}` 的宽度" }
    give_width() { en: "leave the type out, and give the width of an element", zh: "请去掉类型，直接给出元素的宽度" }
    other_array(name, array) { en: "this is an element of `{name}`, but the array is `{array}`", zh: "这是 `{name}` 的元素，而数组名是 `{array}`" }
    empty_dimension(number) {
        en: "dimension {number} has no elements: its upper bound is below its lower bound",
        zh: "第 {number} 维没有元素：上界小于下界",
    }
    bad_width(width) { en: "the width of an element must be at least 1, not {width}", zh: "元素的宽度至少为 1，不能是 {width}" }
    not_square() {
        en: "only a square matrix can be packed: two dimensions of the same size, with known lower bounds",
        zh: "只有方阵才能压缩存储：须为两维，长度相同，且下界已知",
    }

    // Limits
    too_long(limit) { en: "the text is longer than {limit} bytes", zh: "文本超过了 {limit} 字节" }
    too_many_dimensions(limit) { en: "an array can have at most {limit} dimensions", zh: "数组最多只能有 {limit} 维" }
    too_many_known(limit) { en: "at most {limit} addresses can be given", zh: "最多只能给出 {limit} 个已知地址" }
    too_large() {
        en: "overflow: an address does not fit in 64 bits, or the formula is too large to work out",
        zh: "溢出：地址超出了 64 位，或者公式过大，无法计算",
    }

    // The array
    one_element() { en: "1 element", zh: "1 个元素" }
    many_elements(count) { en: "{count} elements", zh: "{count} 个元素" }
    by_rows() { en: "by rows", zh: "按行存放" }
    by_columns() { en: "by columns", zh: "按列存放" }
    rows() { en: "rows", zh: "行" }
    columns() { en: "columns", zh: "列" }
    lower_triangle() { en: "the lower triangle", zh: "下三角部分" }
    upper_triangle() { en: "the upper triangle", zh: "上三角部分" }
    three_diagonals() { en: "the band of three diagonals", zh: "三条对角线" }
    only_part(part, order) { en: "{part} {order}", zh: "{part}{order}" }
    summary(array, count, width, order, base) {
        en: "{array}: {count} of width {width}, {order}, from address {base}",
        zh: "{array}：共 {count}，每个宽 {width}，{order}，首地址为 {base}",
    }
    legend() {
        en: "For each dimension, i is the index, l the lower bound and n the number of values; w is the width.",
        zh: "每一维中，i 是下标，l 是下界，n 是该维的长度；w 是元素宽度。",
    }

    // From an element to its address
    address() { en: "address", zh: "地址" }
    conclusion(element, before, address) {
        en: "{element} is {before} in, at address {address}.",
        zh: "{element} 之前有 {before}，它的地址是 {address}。",
    }
    in_hexadecimal(address) { en: "In hexadecimal that is {address}.", zh: "写成十六进制是 {address}。" }
    wrong_rank(array, rank, given) {
        en: "{array} takes one index for each dimension: {rank}, not {given}",
        zh: "{array} 每一维需要一个下标：应有 {rank} 个，而不是 {given} 个",
    }
    out_of_bounds(index, number, range) {
        en: "index {index} is out of bounds: dimension {number} has the range {range}",
        zh: "下标 {index} 越界：第 {number} 维的范围是 {range}",
    }
    not_stored(element, part) {
        en: "{element} has no address: only {part} is stored",
        zh: "{element} 没有地址：只存储了{part}",
    }
    constant_after(address) {
        en: "some books keep one more cell for the constant outside the triangle; it would be at {address}",
        zh: "有的教材在最后多用一个单元存放三角以外的常数，其地址为 {address}",
    }
    mirrored(element, mirror) {
        en: "The matrix is symmetric, so {element} is kept as {mirror}, whose indices are in the formula.",
        zh: "矩阵对称，{element} 存放在 {mirror} 的单元中，公式里代入的是后者的下标。",
    }
    shares_cell(element, mirror) {
        en: "The matrix is symmetric, so {element} and {mirror} both have this address.",
        zh: "矩阵对称，{element} 和 {mirror} 的地址相同。",
    }
    holds_or_mirror(test, mirror) {
        en: "This holds when {test}; otherwise take the address of {mirror}.",
        zh: "上式在 {test} 时成立；否则取 {mirror} 的地址。",
    }
    holds_or_absent(test) { en: "This holds when {test}; other elements are not stored.", zh: "上式在 {test} 时成立；其余元素不存储。" }

    // From an address to its element
    which_element(address) { en: "The element at {address}", zh: "地址 {address} 处的元素" }
    position(distance, width, position) {
        en: "({distance})/{width} = {position} elements come before it",
        zh: "它之前有 ({distance})/{width} = {position} 个元素",
    }
    packed_line(lines, count) { en: "whole {lines} among them: {count}", zh: "其中完整的{lines}有 {count} 个" }
    before_array(address, base) {
        en: "no element is at {address}: the array starts at {base}",
        zh: "地址 {address} 处没有元素：数组从 {base} 开始",
    }
    after_array(address, last) {
        en: "no element is at {address}: the array's last byte is at {last}",
        zh: "地址 {address} 处没有元素：数组的最后一个字节在 {last}",
    }
    inside_element(address, element, start) {
        en: "no element starts at {address}: it is inside {element}, which starts at {start}",
        zh: "没有元素从地址 {address} 开始：它位于 {element} 内部，该元素从 {start} 开始",
    }
    needs_numbers(array) {
        en: "there are several answers: the element depends on a base, width or bound of {array} that is not a number",
        zh: "答案不唯一：该元素取决于 {array} 的首地址、宽度或界，而它们不全是具体的数",
    }

    // Solving
    therefore(values) { en: "so {values}", zh: "因此 {values}" }
    or() { en: "; or ", zh: "；或 " }
    consistent() { en: "the addresses agree", zh: "各地址相符" }
    no_solution(equations) {
        en: "there is no answer: no array with whole-number bounds holds these elements at these addresses ({equations})",
        zh: "无解：不存在各界均为整数的数组，能使这些元素位于这些地址（{equations}）",
    }
    other_order(order) { en: "the addresses would fit an array stored {order}", zh: "若数组{order}，这些地址就能成立" }
    several(cases) { en: "there are several answers: {cases}", zh: "答案不唯一：{cases}" }
    no_such_element() { en: "no such element", zh: "没有这个元素" }
    undetermined(element, formula) {
        en: "there are several answers: {element} is at {formula}, which what is known does not determine",
        zh: "答案不唯一：{element} 的地址是 {formula}，已知条件不足以确定它",
    }
    give_known() {
        en: "give the missing value, or the address of an element in another row and column",
        zh: "请给出缺少的值，或再给出一个不同行、不同列的元素的地址",
    }
    no_picture(array) { en: "a picture of {array} needs a number for every bound", zh: "要画出 {array}，每个界都必须是具体的数" }
}
