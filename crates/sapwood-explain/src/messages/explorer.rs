//! The words in the explorer's panes.

sapwood_source::messages! {
    line() { en: "line", zh: "行" }
    kind() { en: "kind", zh: "类别" }
    text() { en: "text", zh: "文本" }
    count() { en: "count", zh: "个数" }
    census(nodes, kinds, lines) {
        en: "Nodes: {nodes}. Kinds: {kinds}. Lines: {lines}.",
        zh: "{lines} 行，共 {nodes} 个结点，分属 {kinds} 类。",
    }
    too_deep_to_dump(limit) {
        en: "The tree is more than {limit} levels deep, which is too deep to indent. The drawn tree still shows it.",
        zh: "这棵树超过 {limit} 层，无法以缩进的文本显示，请查看图形的语法树。",
    }

    finished_code() { en: "finished", zh: "最终结果" }
    code() { en: "code", zh: "代码" }
    quads() { en: "quadruples", zh: "四元式" }
    triples() { en: "triples", zh: "三元式" }
    indirect() { en: "indirect triples", zh: "间接三元式" }
    bridge_takes() {
        en: "Three-address code is made for numeric Python, with annotations such as s: short or a: int[2][3].",
        zh: "只有数值计算的 Python 才能译成三地址代码，类型注解可写成 s: short 或 a: int[2][3]。",
    }
    ran(steps) { en: "Instructions executed: {steps}.", zh: "共执行 {steps} 条指令。" }
    too_large_to_draw(lines, limit) {
        en: "This graph has {lines} lines of text, and at most {limit} are drawn. Try a part of the program.",
        zh: "这张图有 {lines} 行文字，而最多只画 {limit} 行。请只取程序的一部分。",
    }

    same_tree() {
        en: "The same tree. Spacing, comments and parentheses that change no grouping leave no trace in it.",
        zh: "语法树相同。空格、注释，以及不改变结合方式的括号，都不会在树中留下痕迹。",
    }
    different_trees() { en: "The trees differ, at the nodes in red.", zh: "语法树不同，差别在红色的结点处。" }
    difference(path, first, second) {
        en: "{path}: the first has {first}, and the second {second}.",
        zh: "{path}：第一段是 {first}，第二段是 {second}。",
    }
    nothing() { en: "nothing", zh: "空" }

    matches(count) { en: "Matches: {count}.", zh: "共有 {count} 处匹配。" }
    rewritten(count) { en: "Matches rewritten: {count}.", zh: "改写了 {count} 处。" }
    not_rewritten(reason) { en: "not rewritten: {reason}", zh: "未改写：{reason}" }

    literal_value(kind) { en: "A value of type {kind}. No code was run.", zh: "这是一个 {kind} 类型的值，没有执行任何代码。" }
    literal_refused(kind) { en: "literal_eval stops at the {kind} node, in red.", zh: "literal_eval 在红色的 {kind} 结点处停下。" }
    literal_rule() {
        en: "It takes only constants, signed and complex numbers, and tuples, lists, sets and dictionaries of these, with hashable keys. It never runs code.",
        zh: "它只接受常量、带符号的数和复数，以及由它们组成的元组、列表、集合和字典（键须可哈希），从不执行代码。",
    }
}
