//! What the translator refuses or warns about.

sapwood_source::messages! {
    undeclared(name) { en: "`{name}` is not declared", zh: "`{name}` 未声明" }
    declare_all() {
        en: "a program that declares anything must declare every name that it uses",
        zh: "程序中一旦出现声明，所有用到的名字都必须先声明",
    }
    declared_twice(name) { en: "`{name}` is already declared in this block", zh: "`{name}` 在本块中已经声明过" }
    field_twice(name) { en: "this record already has a field `{name}`", zh: "该记录已有字段 `{name}`" }
    not_a_variable(name) { en: "`{name}` is a function, not a variable", zh: "`{name}` 是函数，不是变量" }
    not_a_function(name) { en: "`{name}` is a variable, not a function", zh: "`{name}` 是变量，不是函数" }

    void_value() { en: "nothing can have the type `void`", zh: "值的类型不能是 `void`" }
    record_in_itself(ty) {
        en: "`{ty}` cannot contain itself, only a pointer to itself",
        zh: "`{ty}` 不能包含它自身，只能包含指向自身的指针",
    }
    empty_record() { en: "a record needs at least one field", zh: "记录至少要有一个字段" }
    empty_array() { en: "this array would have no elements", zh: "该数组没有任何元素" }
    no_length() { en: "this array needs a length or bounds", zh: "该数组缺少长度或上下界" }
    bound_not_int() { en: "the bounds of an array must fit in an `int`", zh: "数组的上下界必须在 `int` 的范围内" }
    not_constant() { en: "this must be a constant whole number", zh: "这里必须是整型常量" }
    too_wide(limit) { en: "this needs more than {limit} bytes", zh: "所需空间超过 {limit} 字节" }
    type_too_deep(limit) { en: "this type nests more than {limit} levels deep", zh: "该类型嵌套超过 {limit} 层" }
    needs_braces(ty) { en: "the values of this `{ty}` go in braces", zh: "`{ty}` 的初值须写在花括号中" }
    stray_braces() { en: "only an array or a record takes values in braces", zh: "只有数组和记录的初值才用花括号" }
    too_many_values(count, ty, room) {
        en: "{count} values are given, but `{ty}` has room for {room}",
        zh: "给出了 {count} 个值，但 `{ty}` 只能容纳 {room} 个",
    }

    not_a_number(operator, ty) {
        en: "`{operator}` needs a number, and this is of type `{ty}`",
        zh: "`{operator}` 的运算分量须是数，而这里的类型是 `{ty}`",
    }
    cast_bool() { en: "`(int)` turns a bool into 1 or 0", zh: "`(int)` 可把布尔值转换为 1 或 0" }
    mismatch(operator, left, right) {
        en: "`{operator}` does not apply to `{left}` and `{right}`",
        zh: "`{operator}` 不能用于 `{left}` 和 `{right}`",
    }
    remainder_of_real(ty) { en: "`%` needs whole numbers, not `{ty}`", zh: "`%` 只能用于整数，不能用于 `{ty}`" }
    cannot_assign(from, to) { en: "`{to}` is needed here, not `{from}`", zh: "此处需要 `{to}`，而不是 `{from}`" }
    cannot_cast(from, to) { en: "`{from}` cannot be cast to `{to}`", zh: "`{from}` 不能强制转换为 `{to}`" }
    narrowing(from, to) {
        en: "narrowing `{from}` to `{to}` may change the value",
        zh: "从 `{from}` 到 `{to}` 是窄化转换，值可能改变",
    }
    write_cast(ty) { en: "if that is meant, write the cast `({ty})`", zh: "若确有此意，请写出强制转换 `({ty})`" }
    name_the_record() {
        en: "each `record {{ }}` is a type of its own; name one, as in `record Point {{ }}`, and use it for both",
        zh: "每个 `record {{ }}` 都是不同的类型；请为它命名（如 `record Point {{ }}`），两处都用这个名字",
    }

    not_a_place() {
        en: "a variable, an element, a field or `*p` is needed here",
        zh: "此处须是变量、数组元素、字段或 `*p`",
    }
    not_an_array(ty) { en: "`{ty}` cannot be subscripted", zh: "`{ty}` 不能带下标" }
    not_a_pointer(ty) { en: "`{ty}` is not a pointer", zh: "`{ty}` 不是指针" }
    too_many_subscripts(name, rank) {
        en: "too many subscripts: `{name}` takes {rank}",
        zh: "下标过多：`{name}` 只有 {rank} 维",
    }
    index_not_whole(ty) { en: "a whole number is needed here, not `{ty}`", zh: "此处需要整数，而不是 `{ty}`" }
    no_such_field(ty, name) { en: "`{ty}` has no field `{name}`", zh: "`{ty}` 没有字段 `{name}`" }
    use_arrow() { en: "a pointer's fields are reached with `->`", zh: "通过指针访问字段须用 `->`" }
    assign_to_array(ty) {
        en: "this is a whole `{ty}`, and only single elements can be assigned",
        zh: "这是整个 `{ty}`，只能对单个元素赋值",
    }
    record_as_value() {
        en: "a whole record can only be assigned or passed; name one of its fields",
        zh: "整个记录只能用于赋值或传参；请指明字段",
    }
    scattered_row() {
        en: "in column-major order a row is not in one piece, so it has no address; give every subscript",
        zh: "按列存放时一行的元素并不连续，因此没有地址；请写出全部下标",
    }

    stray_break() { en: "`break` is outside any loop or `switch`", zh: "`break` 不在循环或 `switch` 之内" }
    stray_continue() { en: "`continue` is outside any loop", zh: "`continue` 不在循环之内" }
    stray_return() { en: "`return` is outside any function", zh: "`return` 不在函数之内" }
    case_twice() { en: "this `switch` already has this case", zh: "该 `switch` 已有这个分支" }
    assignment_as_test() { en: "this condition assigns; comparison is `==`", zh: "这个条件是赋值；比较应写作 `==`" }
    unused_comparison() {
        en: "the result of this comparison is not used; assignment is `=`",
        zh: "比较的结果未被使用；赋值应写作 `=`",
    }

    nested_function() { en: "a function belongs in the outermost block", zh: "函数只能定义在最外层" }
    headings_differ(name) { en: "the headings of `{name}` have different types", zh: "`{name}` 的各处声明类型不一致" }
    argument_count(name, wanted, given) {
        en: "wrong number of arguments: `{name}` takes {wanted} and is given {given}",
        zh: "实参个数不对：`{name}` 需要 {wanted} 个，却给了 {given} 个",
    }
    returns_nothing(name) { en: "`{name}` returns no value", zh: "`{name}` 没有返回值" }
    must_return(name, ty) { en: "`{name}` must return a value of type `{ty}`", zh: "`{name}` 必须返回 `{ty}` 类型的值" }
    returns_aggregate() {
        en: "a function cannot return an array or a record; pass it a pointer to fill",
        zh: "函数不能返回数组或记录；请传入指针，由函数填写",
    }

    more_warnings() { en: "further warnings are not shown", zh: "其余警告不再显示" }
}
