//! The headings of the forms of three-address code.

sapwood_source::messages! {
    source() { en: "source", zh: "源程序" }
    instruction() { en: "instruction", zh: "指令" }
    value_number() { en: "number", zh: "值编码" }
    operands() { en: "operands", zh: "运算分量" }
    block() { en: "block", zh: "基本块" }
    more(count) { en: "and {count} more", zh: "另有 {count} 个" }
    dag() { en: "The DAG, with value numbers", zh: "带值编码的 DAG" }
    flow_graph() { en: "The flow graph", zh: "流图" }
    too_many_fields(limit) { en: "there are more than {limit} variables and fields", zh: "变量和字段的总数超过 {limit}" }
    too_large_to_draw(count, limit) {
        en: "the picture would have {count} nodes, and the limit is {limit}; `--format json` has no limit",
        zh: "该图有 {count} 个结点，上限是 {limit}；`--format json` 没有此限制",
    }
}
