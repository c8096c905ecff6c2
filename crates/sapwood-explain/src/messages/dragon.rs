//! The steps of a Dragon program. A sentence that others may be added to has no full stop of its own.

sapwood_source::messages! {
    // Panels and headings
    symbols() { en: "Symbol table", zh: "符号表" }
    fields() { en: "Fields, each within its record", zh: "各记录内的字段" }
    code() { en: "Three-address code", zh: "三地址代码" }
    variables() { en: "Variables", zh: "变量" }
    first_part(array) { en: "{array} (its first part)", zh: "{array}（前一部分）" }
    name() { en: "name", zh: "名字" }
    ty() { en: "type", zh: "类型" }
    offset() { en: "offset", zh: "偏移量" }
    width() { en: "width", zh: "宽度" }
    address() { en: "address", zh: "地址" }
    contents() { en: "value", zh: "值" }
    instruction() { en: "instruction", zh: "指令" }
    comma() { en: ", ", zh: "、" }
    full_stop() { en: ".", zh: "。" }

    too_long(limit) { en: "the source is too long to trace: the limit is {limit} MiB", zh: "源程序太长，无法跟踪：上限是 {limit} MiB" }
    parsed() {
        en: "The parser builds the syntax tree, which the translator walks from left to right, parts before the whole.",
        zh: "语法分析器构造出语法树；翻译器从左到右遍历它，先处理各部分，再处理整体。",
    }

    // Declarations
    declared(name, ty, width, offset) {
        en: "`{name}` has type `{ty}` and width {width}, and gets offset {offset}",
        zh: "`{name}` 的类型是 `{ty}`，宽度为 {width}，分得偏移量 {offset}",
    }
    by_reference(width) { en: "{width} (only the array's address is passed)", zh: "{width}（只传递数组的地址）" }
    padded(bytes) { en: ", after padding of width {bytes} that aligns it", zh: "，其前有 {bytes} 字节的填充用于对齐" }
    renamed(name) { en: "; the new name keeps it apart from the other `{name}`", zh: "；改名是为了与另一个 `{name}` 区分" }
    field(name, ty, width, offset) {
        en: "The field `{name}` has type `{ty}` and width {width}, and gets offset {offset} within its record.",
        zh: "字段 `{name}` 的类型是 `{ty}`，宽度为 {width}，在记录内的偏移量为 {offset}。",
    }
    assumed_int(name) { en: "Nothing is declared, so `{name}` is taken as an `int`.", zh: "程序没有任何声明，因此把 `{name}` 视为 `int`。" }
    assumed_array(name) {
        en: "Nothing is declared, so `{name}` is taken as an array in which a step of the first index passes `{name}.w1` bytes.",
        zh: "程序没有任何声明，因此把 `{name}` 视为数组，第一个下标每加 1 跨过 `{name}.w1` 个字节。",
    }
    which_offset(name) { en: "What offset does `{name}` get?", zh: "`{name}` 分得的偏移量是多少？" }

    // Rules
    and_emits(code) { en: "; this emits {code}", zh: "；生成 {code}" }
    emits(source, code) { en: "The rule for `{source}` emits {code} between its parts.", zh: "`{source}` 的规则在各部分之间生成 {code}。" }
    entered(name) { en: "The code of the function `{name}` begins", zh: "开始翻译函数 `{name}`" }
    value(rule, source, ty, address) {
        en: "By `{rule}`, `{source}` has type `{ty}` and address `{address}`",
        zh: "按 `{rule}`，`{source}` 的类型是 `{ty}`，地址是 `{address}`",
    }
    part(rule, source, ty, offset) {
        en: "By `{rule}`, `{source}` has type `{ty}` and lies `{offset}` bytes from the base",
        zh: "按 `{rule}`，`{source}` 的类型是 `{ty}`，距基地址 `{offset}` 个字节",
    }
    widened(value, path) { en: "`widen` takes `{value}` up the hierarchy, `{path}`", zh: "`widen` 沿类型层次 `{path}` 拓宽 `{value}`" }
    narrowed(value, from, to) {
        en: "`{from}` does not widen to `{to}`, so `{value}` is narrowed, which may change it",
        zh: "`{from}` 不能拓宽为 `{to}`，因此要窄化 `{value}`，它的值可能改变",
    }
    cast(value, from, to) { en: "The cast converts `{value}` from `{from}` to `{to}`", zh: "强制转换把 `{value}` 从 `{from}` 转换为 `{to}`" }
    lists(rule, source, on_true, on_false) {
        en: "By `{rule}`, `{source}` has `truelist` {on_true} and `falselist` {on_false}",
        zh: "按 `{rule}`，`{source}` 的 `truelist` 是 {on_true}，`falselist` 是 {on_false}",
    }
    labels(rule, source, on_true, on_false) {
        en: "By `{rule}`, `{source}` is jumping code with `true` = `{on_true}` and `false` = `{on_false}`",
        zh: "按 `{rule}`，`{source}` 译为跳转代码，其 `true` = `{on_true}`，`false` = `{on_false}`",
    }
    statement(rule, source) { en: "By `{rule}`, `{source}` is done", zh: "按 `{rule}`，`{source}` 翻译完毕" }
    statement_with_list(rule, source, next) {
        en: "By `{rule}`, `{source}` is done, with `nextlist` {next}",
        zh: "按 `{rule}`，`{source}` 翻译完毕，其 `nextlist` 是 {next}",
    }
    patched(list, target) {
        en: "`backpatch({list}, {target})` fills in the target of each jump on the list",
        zh: "`backpatch({list}, {target})` 回填列表中各条跳转指令的目标",
    }
    translated(count) { en: "The code is complete. Instructions: {count}.", zh: "代码生成完毕，共 {count} 条指令。" }
    which_type(source) { en: "What is the type of `{source}`?", zh: "`{source}` 的类型是什么？" }
    which_list(source) { en: "What is the `truelist` of `{source}`?", zh: "`{source}` 的 `truelist` 是什么？" }
    which_target(list) { en: "Where do the jumps {list} go?", zh: "跳转指令 {list} 的目标是哪里？" }

    // Python
    not_translated(reason) { en: "There is no three-address code: {reason}.", zh: "没有生成三地址代码：{reason}。" }
    compared(source, stack, code) {
        en: "Stack code keeps the values of `{source}` on a stack (lines: {stack}), where three-address code names each one (lines: {code}).",
        zh: "对于 `{source}`，栈式代码把中间值放在栈上（{stack} 行），三地址代码则给每个中间值命名（{code} 行）。",
    }

    // The machine
    starts(address) {
        en: "The machine starts with offset 0 at address {address}, and every byte zero but for the values given.",
        zh: "机器启动：偏移量 0 位于地址 {address}，除给定的初值外，内存全部为零。",
    }
    with_inputs(code, inputs) { en: "{code} ({inputs})", zh: "{code}（{inputs}）" }
    assigns(code, name, value) { en: "{code} sets `{name}` to {value}.", zh: "{code} 使 `{name}` 的值为 {value}。" }
    reads(code, value, address) { en: "{code} reads {value} from address {address}.", zh: "{code} 从地址 {address} 读出 {value}。" }
    writes(code, address) { en: "{code} writes to address {address}.", zh: "{code} 写入地址 {address}。" }
    copies(code, width) { en: "{code} copies a record of width {width}.", zh: "{code} 复制一个宽度为 {width} 的记录。" }
    clears(code) { en: "{code} sets every byte of the variable to zero.", zh: "{code} 把该变量的每个字节清零。" }
    jumps(code) { en: "{code} jumps.", zh: "{code} 发生跳转。" }
    does_not_jump(code) { en: "{code} does not jump.", zh: "{code} 不跳转。" }
    passes(code) { en: "{code} passes an argument.", zh: "{code} 传递一个实参。" }
    calls(code, depth) { en: "{code} starts a new frame, at depth {depth}.", zh: "{code} 建立新的活动记录，深度为 {depth}。" }
    returns(code) { en: "{code} gives up the frame and goes back to the caller.", zh: "{code} 释放活动记录，返回调用者。" }
    halts(code) { en: "{code} stops the machine.", zh: "{code} 使机器停止。" }
    ended(steps) { en: "The program ends. Instructions run: {steps}.", zh: "程序结束，共执行 {steps} 条指令。" }
    ended_with(steps, answer) {
        en: "The program ends with the value {answer}. Instructions run: {steps}.",
        zh: "程序结束，值为 {answer}，共执行 {steps} 条指令。",
    }
    still_running(steps) {
        en: "The program still runs after {steps} instructions, so the trace stops; `sapwood tac --run` goes further.",
        zh: "执行 {steps} 条指令后程序仍未结束，跟踪到此为止；`sapwood tac --run` 可以运行得更久。",
    }
    fault(reason) { en: "The machine stops: {reason}.", zh: "机器停止：{reason}。" }
    not_run(reason) { en: "The machine does not start: {reason}.", zh: "机器没有启动：{reason}。" }
    which_value(code) { en: "What does {code} give?", zh: "{code} 的结果是多少？" }
    does_it_jump(code) { en: "Does {code} jump?", zh: "{code} 会跳转吗？" }
    yes() { en: "yes", zh: "会" }
    no() { en: "no", zh: "不会" }
}
