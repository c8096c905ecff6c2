//! The words in pictures of bytecode.

sapwood_source::messages! {
    flow_graph() { en: "The flow graph of the bytecode", zh: "字节码的流图" }
    jump() { en: "jump", zh: "跳转" }
    exception() { en: "exception", zh: "异常" }
    assembled() {
        en: "Jumps get their distances, and the instructions become bytes.",
        zh: "算出跳转距离，把指令汇编成字节。",
    }
}
