//! What is said while Python's bytecode runs on the value stack.

use sapwood_source::messages;

messages! {
    // Panels
    stack() { en: "Value stack", zh: "求值栈" }
    variables() { en: "Variables", zh: "变量" }
    name() { en: "name", zh: "名字" }
    value() { en: "value", zh: "值" }

    // Quizzes
    what_does_it_give(expression) { en: "What does `{expression}` give?", zh: "`{expression}` 的结果是什么？" }
    does_it_jump(instruction, value) {
        en: "What does `{instruction}` do with `{value}` on top of the stack?",
        zh: "栈顶是 `{value}`，`{instruction}` 会怎样做？",
    }
    it_jumps() { en: "It jumps", zh: "跳转" }
    it_goes_on() { en: "It goes on to the next instruction", zh: "接着执行下一条指令" }

    // Instructions
    start() { en: "The code starts with an empty stack.", zh: "代码开始执行，栈是空的。" }
    pushed_constant(value) { en: "Push the constant `{value}`.", zh: "把常量 `{value}` 压栈。" }
    pushed_variable(name, value) { en: "Push the value of `{name}`, which is `{value}`.", zh: "把 `{name}` 的值 `{value}` 压栈。" }
    pushed_name(name) { en: "`{name}` was given no value, so it stands for itself.", zh: "`{name}` 没有给定值，就用它的名字代表它。" }
    pushed_null() { en: "Push NULL, in the place where a method would have its `self`.", zh: "压入 NULL，占住调用方法时存放 `self` 的位置。" }
    computed(expression, value) {
        en: "`{expression}` gives `{value}`, which replaces the operands on the stack.",
        zh: "`{expression}` 得 `{value}`，它在栈中取代运算分量。",
    }
    stays_formula(formula) {
        en: "An operand has no known value, so the result stays the formula `{formula}`.",
        zh: "有运算分量的值未知，结果保留为式子 `{formula}`。",
    }
    stored(value, name) { en: "Pop `{value}` and store it in `{name}`.", zh: "弹出 `{value}`，存入 `{name}`。" }
    stored_and_pushed(value, stored, pushed) {
        en: "Pop `{value}` and store it in `{stored}`, then push the value of `{pushed}`.",
        zh: "弹出 `{value}`，存入 `{stored}`，再把 `{pushed}` 的值压栈。",
    }
    two_variables(instruction) { en: "`{instruction}` moves two variables in one go.", zh: "`{instruction}` 一次存取两个变量。" }
    deleted(name) { en: "`{name}` loses its value.", zh: "`{name}` 不再有值。" }
    changed(old, new) { en: "The container `{old}` itself changes, to `{new}`.", zh: "容器 `{old}` 本身被修改，变为 `{new}`。" }
    built_empty(value) { en: "Push a new, empty `{value}`.", zh: "压入一个新的空容器 `{value}`。" }
    built(value) { en: "Pop the parts and push `{value}`, which is made of them.", zh: "弹出各个部分，压入由它们构成的 `{value}`。" }
    added(item, container) { en: "Pop `{item}` into the container, which is now `{container}`.", zh: "弹出 `{item}` 加入容器，容器变为 `{container}`。" }
    unpacked(value) { en: "Take `{value}` apart, leaving its first item on top.", zh: "拆开 `{value}`，它的第一个元素位于栈顶。" }
    truth(value, truth) { en: "As a condition, `{value}` counts as `{truth}`.", zh: "作为条件，`{value}` 相当于 `{truth}`。" }
    converted(old, new) { en: "`{old}` is turned into `{new}`.", zh: "把 `{old}` 转换为 `{new}`。" }
    unconverted(value) { en: "`{value}` is text already, and stays as it is.", zh: "`{value}` 已经是文本，保持不变。" }
    jumps(value) { en: "Pop `{value}`, which makes the code jump.", zh: "弹出 `{value}`，据此跳转。" }
    goes_on(value) { en: "Pop `{value}`, which lets the code go straight on.", zh: "弹出 `{value}`，不跳转，继续往下执行。" }
    jumps_back() { en: "Jump back for the next round of the loop.", zh: "跳回去，开始下一轮循环。" }
    jumps_on() { en: "Jump past the other branch.", zh: "跳过另一个分支。" }
    ranged(range) { en: "`range` gives `{range}`, the numbers for the loop to run over.", zh: "`range` 给出 `{range}`，即循环要遍历的那些数。" }
    iterates(value) { en: "Start to iterate over `{value}`.", zh: "开始遍历 `{value}`。" }
    next_item(value) { en: "The iterator gives its next item, `{value}`.", zh: "迭代器给出下一个元素 `{value}`。" }
    exhausted() { en: "The iterator has no more items, so the loop ends.", zh: "迭代器没有更多元素，循环结束。" }
    comprehension_starts(name) {
        en: "The comprehension gets its own `{name}`, and any old value waits on the stack.",
        zh: "推导式使用自己的 `{name}`，原来的值（如果有）暂存在栈中。",
    }
    comprehension_ends(name) { en: "The comprehension is over, and its `{name}` is gone.", zh: "推导式结束，它的 `{name}` 随之消失。" }
    dropped(value) { en: "Pop `{value}`, which is not needed any more.", zh: "弹出不再需要的 `{value}`。" }
    copied(value) { en: "Push `{value}` once more, since it is needed twice.", zh: "`{value}` 要用两次，所以再压入一份。" }
    swapped(first, second) { en: "`{first}` and `{second}` change places.", zh: "交换 `{first}` 与 `{second}` 的位置。" }
    made_function(function) { en: "Make `{function}`, whose body runs only when it is called.", zh: "建立 `{function}`，函数体要到调用时才执行。" }
    shown(value) { en: "The statement's value is `{value}`, as Python's prompt would show it.", zh: "这条语句的值是 `{value}`，即 Python 提示符下会显示的值。" }

    // Endings
    ends() { en: "The code ends.", zh: "代码执行完毕。" }
    ends_with_value(value) { en: "The code ends, and the result is `{value}`.", zh: "代码执行完毕，结果是 `{value}`。" }
    ends_with_formula(formula) {
        en: "The code ends with `{formula}`, which stays a formula until its names are given values.",
        zh: "代码执行完毕，得到式子 `{formula}`；给其中的名字指定值后才能算出结果。",
    }
    ends_unwritten(value) {
        en: "The code ends with `{value}`, which cannot be written out in full as a value.",
        zh: "代码执行完毕，得到 `{value}`，它无法完整地写成一个值。",
    }
    raises(exception) { en: "Python raises `{exception}` here.", zh: "Python 在这里引发 `{exception}`。" }
    raises_inside_try(exception) {
        en: "Python raises `{exception}` here, and stepping stops, since it does not follow `except` or `finally`.",
        zh: "Python 在这里引发 `{exception}`；单步求值不进入 `except` 和 `finally`，到此停止。",
    }
    needs_value(formula) {
        en: "Stepping stops: what happens next depends on `{formula}`, whose value is not known.",
        zh: "单步求值到此停止：下一步取决于 `{formula}`，而它的值未知。",
    }
    stops_at_call(source) {
        en: "Stepping stops at the call in `{source}`, since it never runs a function.",
        zh: "单步求值从不执行函数，所以在 `{source}` 的调用处停止。",
    }
    stops_at_import(source) {
        en: "Stepping stops at `{source}`, since it never imports a module.",
        zh: "单步求值从不导入模块，所以在 `{source}` 处停止。",
    }
    undecided(source) {
        en: "Stepping stops at `{source}`, which depends on whether CPython keeps two values in one object.",
        zh: "单步求值在 `{source}` 处停止：结果取决于 CPython 是否让两个值共用一个对象。",
    }
    set_order() {
        en: "Stepping stops: what happens next depends on the order of a set, which Python does not define.",
        zh: "单步求值到此停止：下一步取决于集合中元素的顺序，而 Python 没有规定这个顺序。",
    }
    resized() {
        en: "Stepping stops: the keys or members have changed during the loop over them, which Python forbids.",
        zh: "单步求值到此停止：遍历过程中键或成员发生了变化，这是 Python 不允许的。",
    }
    too_much_work() { en: "Stepping stops: the values have grown too large to follow.", zh: "单步求值到此停止：值太大，无法继续跟踪。" }
    too_many_instructions(limit) {
        en: "Stepping stops after {limit} instructions, so the loop may never end.",
        zh: "已执行 {limit} 条指令，单步求值到此停止；这个循环也许不会结束。",
    }
    unsupported(source, instruction) {
        en: "Stepping stops at `{source}`, since it does not carry out `{instruction}` here.",
        zh: "单步求值不执行这里的 `{instruction}`，所以在 `{source}` 处停止。",
    }
}
