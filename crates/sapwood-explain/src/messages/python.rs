//! What is said of Python source on its way to bytecode.

use sapwood_source::messages;

messages! {
    // Given values
    bad_binding(text) { en: "`{text}` should be a name and a value, such as n=5", zh: "`{text}` 应写成“名字=值”，例如 n=5" }
    bad_value(name, text, reason) {
        en: "cannot read `{text}` as the value of `{name}`: {reason}",
        zh: "无法把 `{text}` 读作 `{name}` 的值：{reason}",
    }
    not_a_literal(name, text) {
        en: "the value of `{name}` must be a literal such as 5, [1, 2] or 'text' in quotes, and `{text}` is not",
        zh: "`{name}` 的值须是字面量，例如 5、[1, 2] 或带引号的 'text'，而 `{text}` 不是",
    }

    // Panels
    draft() { en: "Instructions so far", zh: "当前的指令" }
    block() { en: "block", zh: "基本块" }
    instruction() { en: "instruction", zh: "指令" }
    argument() { en: "argument", zh: "参数" }
    comma() { en: ", ", zh: "、" }

    // Quizzes
    which_token(text) { en: "What kind of token is `{text}`?", zh: "`{text}` 是哪一类词法单元？" }
    which_token_next() { en: "What kind of token comes next?", zh: "下一个词法单元是哪一类？" }
    which_node() { en: "Which node is finished next?", zh: "接下来建成的是哪个结点？" }
    which_instruction() { en: "Which instruction comes next?", zh: "下一条指令是什么？" }
    is_it_folded(expression) { en: "When is `{expression}` computed?", zh: "`{expression}` 在什么时候计算？" }
    when_compiling() { en: "Once, by the compiler", zh: "编译时，只算一次" }
    when_running() { en: "Each time the code runs", zh: "每次运行到这里时" }

    // Tokens
    name_token(text) { en: "`{text}` is a name.", zh: "`{text}` 是一个名字。" }
    keyword_token(text) {
        en: "`{text}` is read as a name, but it is a keyword, which the grammar reserves.",
        zh: "`{text}` 按名字读入，但它是文法保留的关键字。",
    }
    number_token(text) { en: "`{text}` is a number.", zh: "`{text}` 是一个数。" }
    string_token(text) { en: "`{text}` is a string: one token, quotes and all.", zh: "`{text}` 是字符串，连同引号算作一个词法单元。" }
    operator_token(text) { en: "`{text}` is an operator or delimiter.", zh: "`{text}` 是运算符或界符。" }
    long_operator_token(text) {
        en: "`{text}` is one token, because the lexer always takes the longest match.",
        zh: "词法分析总取最长匹配，所以 `{text}` 是一个词法单元。",
    }
    template_start_token(text) {
        en: "`{text}` opens a string whose braces hold code, which is cut into tokens too.",
        zh: "`{text}` 开始一个字符串，其花括号中是代码，同样要切分成词法单元。",
    }
    template_middle_token(text) { en: "`{text}` is plain text inside the string.", zh: "`{text}` 是字符串中的普通文本。" }
    template_end_token(text) { en: "`{text}` closes the string.", zh: "`{text}` 结束这个字符串。" }
    newline_token() { en: "The line ends, and a NEWLINE token tells the parser so.", zh: "一行结束，用 NEWLINE 告知语法分析器。" }
    nl_token() {
        en: "This line is blank or inside brackets, so its end is an NL, which the parser never sees.",
        zh: "这一行是空行或位于括号之内，行尾只记作 NL，语法分析器看不到它。",
    }
    indent_token() { en: "The line is indented further, so an INDENT opens a block.", zh: "缩进加深，INDENT 开始一个语句块。" }
    dedent_token() { en: "The indentation falls back, so a DEDENT closes a block.", zh: "缩进退回，DEDENT 结束一个语句块。" }
    comment_token(text) { en: "`{text}` is a comment, up to the end of the line.", zh: "`{text}` 是注释，直到行尾为止。" }
    end_token() { en: "The text is used up, and an ENDMARKER closes the list.", zh: "文本读完，以 ENDMARKER 收尾。" }

    // The tree
    name_built(text) { en: "`{text}` becomes a leaf: a Name that is read.", zh: "`{text}` 成为叶结点：一个被读取的 Name。" }
    target_built(text, context) {
        en: "`{text}` becomes a Name with the context {context}, since it is a target and is not read.",
        zh: "`{text}` 是目标而不被读取，所以成为上下文为 {context} 的 Name 结点。",
    }
    constant_built(text, type_name) {
        en: "`{text}` becomes a leaf: a Constant of type {type_name}.",
        zh: "`{text}` 成为叶结点：类型为 {type_name} 的 Constant。",
    }
    strings_joined(text) {
        en: "The strings `{text}` stand side by side, so they are joined into one Constant.",
        zh: "字符串 `{text}` 彼此相邻，合并成一个 Constant 结点。",
    }
    leaf_built(text, kind) { en: "`{text}` becomes a leaf of kind {kind}.", zh: "`{text}` 成为 {kind} 叶结点。" }
    empty_built(kind) { en: "Nothing is written here, so the {kind} node is empty.", zh: "这里什么也没有写，所以 {kind} 结点是空的。" }
    node_built(text, kind, fields) {
        en: "`{text}` is complete, so a node of kind {kind} takes its parts as {fields}.",
        zh: "`{text}` 已经完整，于是建立 {kind} 结点，各部分成为它的 {fields}。",
    }
    operator_built(operator, kind, text) {
        en: "`{operator}` has what it works on, so `{text}` becomes one {kind} node.",
        zh: "`{operator}` 的运算分量已经齐备，`{text}` 成为一个 {kind} 结点。",
    }
    binds_tighter(inner, outer, text) {
        en: "`{inner}` binds more tightly than `{outer}`, so `{text}` was finished first and ends up below `{outer}`.",
        zh: "`{inner}` 的优先级高于 `{outer}`，所以 `{text}` 先建成，位于 `{outer}` 之下。",
    }
    groups_left(inner, outer, text) {
        en: "`{inner}` and `{outer}` bind equally and group from the left, so `{text}` ends up below, as the left operand.",
        zh: "`{inner}` 与 `{outer}` 优先级相同且左结合，所以 `{text}` 位于下层，成为左运算分量。",
    }
    groups_right(text) {
        en: "`**` groups from the right, so `{text}` ends up below, as the right operand.",
        zh: "`**` 是右结合的，所以 `{text}` 位于下层，成为右运算分量。",
    }
    chain_built(text, kind) {
        en: "The chain `{text}` does not nest: one {kind} node holds all its operands.",
        zh: "连写的 `{text}` 并不嵌套：一个 {kind} 结点容纳全部运算分量。",
    }
    statement_built(text) {
        en: "`{text}` stands alone, so an Expr node makes a statement of it.",
        zh: "`{text}` 单独成句，用 Expr 结点把它包装成语句。",
    }
    elif_built() {
        en: "`elif` has no node of its own: it is an If in the `orelse` of the one before.",
        zh: "`elif` 没有专门的结点：它是前一个 If 的 `orelse` 中的又一个 If。",
    }
    module_built() { en: "A Module takes the statements, and the tree is whole.", zh: "Module 结点收拢各条语句，语法树就此建成。" }
    comment_dropped(text) {
        en: "The comment `{text}` never reaches the parser, so it leaves no node.",
        zh: "注释 `{text}` 不会交给语法分析器，因此不留下任何结点。",
    }
    parentheses_needed(inner, outer) {
        en: "The parentheses put `{inner}` below `{outer}`, and as the tree's shape now says that, they leave no node.",
        zh: "括号使 `{inner}` 位于 `{outer}` 之下；树的形状已经表明了这一点，所以括号不留下结点。",
    }
    parentheses_needless(text) {
        en: "The parentheses round `{text}` leave no node, and the tree would be the same without them.",
        zh: "`{text}` 外面的括号不留下结点，去掉它们，树也完全相同。",
    }
    parentheses_dropped(text) {
        en: "The parentheses round `{text}` only group, so they leave no node.",
        zh: "`{text}` 外面的括号只起分组作用，不留下结点。",
    }

    // Optimisation
    tree_changed(old, new) {
        en: "Before any code is generated, `{old}` is replaced in the tree by `{new}`.",
        zh: "生成代码之前，先在树中把 `{old}` 换成 `{new}`。",
    }
    drafted(name, instructions, blocks) {
        en: "A walk of the tree gives a first draft for `{name}` (instructions: {instructions}, basic blocks: {blocks}).",
        zh: "遍历语法树，得到 `{name}` 的指令初稿：{instructions} 条指令，{blocks} 个基本块。",
    }
    folded(expression, result) {
        en: "`{expression}` has only constants in it, so the compiler folds it to `{result}`.",
        zh: "`{expression}` 中只有常量，编译器把它折叠为 `{result}`。",
    }
    folded_members(expression, result) {
        en: "The members of `{expression}` are constants, so the compiler keeps them as the one constant `{result}`.",
        zh: "`{expression}` 的元素都是常量，编译器把它们合存为一个常量 `{result}`。",
    }
    folded_as_written(result) {
        en: "`{result}` is made from constants by an instruction, so the compiler makes it now and keeps it as one constant.",
        zh: "`{result}` 本要由指令从常量算出，编译器现在就算好，存为一个常量。",
    }
    pass_removes(summary, gone) { en: "{summary}: this takes out {gone}.", zh: "{summary}：去掉 {gone}。" }
    pass_adds(summary, new) { en: "{summary}: this puts in {new}.", zh: "{summary}：加入 {new}。" }
    pass_replaces(summary, gone, new) { en: "{summary}: {gone} → {new}.", zh: "{summary}：{gone} → {new}。" }

    // Bytecode
    inner_code(name) { en: "`{name}` has a code object of its own, which comes next.", zh: "`{name}` 有自己的代码对象，列在下面。" }
    for_start(it) { en: "`{it}` marks where the code starts or is taken up again.", zh: "`{it}` 标出代码开始或恢复执行的位置。" }
    for_constant(it) { en: "A constant waits for nothing, so `{it}` just pushes it.", zh: "常量不依赖别的值，`{it}` 直接把它压栈。" }
    for_variable(it) { en: "A name is a leaf, so `{it}` just pushes its value.", zh: "名字是叶结点，`{it}` 直接把它的值压栈。" }
    for_two(it) { en: "`{it}` does the work of two instructions on local variables.", zh: "`{it}` 把两条存取局部变量的指令合为一条。" }
    for_operator(it, source) {
        en: "The operands of `{source}` have their code, so `{it}` follows: children before their parent, which is post-order.",
        zh: "`{source}` 的运算分量已生成代码，随后才是 `{it}`：先子结点、后父结点，即后序遍历。",
    }
    for_store(it) { en: "The value is computed first, and only then does `{it}` store it.", zh: "先算出值，然后才由 `{it}` 存入。" }
    for_delete(it, source) { en: "`{it}` deletes `{source}`.", zh: "`{it}` 删除 `{source}`。" }
    for_empty(it) { en: "`{it}` pushes an empty container.", zh: "`{it}` 压入一个空容器。" }
    for_build(it, source) {
        en: "The parts of `{source}` have their code, so `{it}` follows and gathers them.",
        zh: "`{source}` 的各部分已生成代码，随后由 `{it}` 把它们组装起来。",
    }
    for_adding(it) { en: "`{it}` adds to the container that is being built lower in the stack.", zh: "`{it}` 向栈中正在构造的容器添加内容。" }
    for_unpack(it, source) { en: "`{it}` takes a value apart for the targets `{source}`.", zh: "`{it}` 把一个值拆开，分给目标 `{source}`。" }
    for_format(it) { en: "`{it}` turns the value on top into text.", zh: "`{it}` 把栈顶的值转换成文本。" }
    for_attribute(it) { en: "The object has its code, so `{it}` follows and looks the attribute up.", zh: "对象已生成代码，随后由 `{it}` 查找属性。" }
    for_null(it) { en: "`{it}` fills the place where a method would have its `self`.", zh: "`{it}` 填上调用方法时存放 `self` 的位置。" }
    for_call(it) { en: "The function and its arguments have their code, so `{it}` comes last.", zh: "函数和各实参已生成代码，最后才是 `{it}`。" }
    for_function(it) { en: "`{it}` puts a function together, without running its body.", zh: "`{it}` 组装函数对象，但不执行函数体。" }
    for_import(it) { en: "`{it}` fetches a module, or a name from one.", zh: "`{it}` 取得模块或模块中的名字。" }
    for_truth(it, source) { en: "`{it}` turns the value of `{source}` into `True` or `False`.", zh: "`{it}` 把 `{source}` 的值转换成 `True` 或 `False`。" }
    for_branch(it) {
        en: "Only one branch may run, so `{it}` stands between the test and the branches instead of after them.",
        zh: "只能执行一个分支，所以 `{it}` 排在条件与分支之间，而不是排在最后。",
    }
    for_skip(it) { en: "`{it}` passes over code that belongs to another branch.", zh: "`{it}` 跳过属于其他分支的代码。" }
    for_jump_back(it) { en: "`{it}` goes back to earlier code, which is how a loop repeats.", zh: "`{it}` 回到前面的代码，循环正是这样重复的。" }
    for_iterator(it, source) { en: "`{it}` makes an iterator over `{source}`.", zh: "`{it}` 为 `{source}` 建立迭代器。" }
    for_next(it) { en: "`{it}` pushes the next item, or jumps out when there is none.", zh: "`{it}` 压入下一个元素；没有元素时跳出循环。" }
    for_loop_end(it) { en: "`{it}` clears the stack after the loop.", zh: "`{it}` 在循环结束后清理栈。" }
    for_shuffle(it) { en: "`{it}` arranges the stack for the instructions after it.", zh: "`{it}` 为后面的指令调整栈中的值。" }
    for_showing(it) {
        en: "`{it}` shows the statement's value, as code for Python's prompt does.",
        zh: "`{it}` 显示这条语句的值，为 Python 提示符编译的代码都这样做。",
    }
    for_pop(it) { en: "`{it}` throws away a value that nothing will use.", zh: "`{it}` 丢弃不再使用的值。" }
    for_return(it) { en: "`{it}` ends the code, with the top of the stack as its result.", zh: "`{it}` 结束这段代码，以栈顶的值为结果。" }
    for_yield(it) { en: "`{it}` hands a value out and pauses the code.", zh: "`{it}` 交出一个值，并暂停这段代码。" }
    for_raise(it) { en: "`{it}` raises an exception, or passes one on.", zh: "`{it}` 引发异常，或把异常继续向外传递。" }
    for_handler(it) { en: "`{it}` is part of a handler, which runs only after an exception.", zh: "`{it}` 属于异常处理代码，只在发生异常后执行。" }
    for_pattern(it, source) { en: "`{it}` tests the subject against the pattern `{source}`.", zh: "`{it}` 用模式 `{source}` 检验被匹配的对象。" }
    for_cell(it) { en: "`{it}` sets up variables that inner and outer code share.", zh: "`{it}` 准备内外层代码共用的变量。" }
    for_hiding(it) {
        en: "`{it}` puts a variable's old value aside, so that the comprehension does not disturb it.",
        zh: "`{it}` 把变量原来的值暂存起来，使推导式不影响它。",
    }
    for_marker(it) { en: "`{it}` does nothing, and only marks a line or branch for debuggers.", zh: "`{it}` 不做任何事，只为调试器标出行或分支。" }
    for_long_argument(it) {
        en: "`{it}` holds the high bits of an argument that is too large for one byte.",
        zh: "下一条指令的参数一个字节放不下，`{it}` 存放它的高位。",
    }
    for_other(it, source, popped, pushed) {
        en: "`{it}` does part of the work of `{source}` (values taken from the stack: {popped}, left on it: {pushed}).",
        zh: "`{it}` 完成 `{source}` 的一部分工作：从栈中取走 {popped} 个值，留下 {pushed} 个。",
    }
}
