//! What the steps of both languages share.

use sapwood_source::messages;

messages! {
    // Phases
    tokens() { en: "Tokens", zh: "词法单元" }
    tree() { en: "Syntax tree", zh: "语法树" }
    optimise() { en: "Folding and optimisation", zh: "常量折叠与优化" }
    bytecode() { en: "Bytecode", zh: "字节码" }
    evaluate() { en: "Evaluation", zh: "求值" }
    declare() { en: "Declarations", zh: "声明" }
    translate() { en: "Translation", zh: "翻译" }
    run() { en: "Running", zh: "运行" }
    compare() { en: "Side by side", zh: "两种代码对照" }

    skipped(count) { en: "Further steps are left out here: {count} in all.", zh: "此处略去其余 {count} 步。" }
}
