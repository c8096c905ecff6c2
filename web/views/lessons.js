// The gallery. A lesson is a question, and the settings in which the page answers it.

import { h } from "../dom.js";
import { fresh } from "../state.js";
import { pick, t } from "../strings.js";

/** @import { Settings } from "../state.js" */
/** @import { App, View } from "./parts.js" */

/** @typedef {{ title: [string, string], text: [string, string], sample: string, settings: Settings }} Lesson */

/**
 * @param {App} app
 * @returns {View}
 */
export function lessons(app) {
  const tile = (/** @type {Lesson} */ { title, text, sample, settings }) => {
    const parts = [h("code", {}, sample), h("strong", {}, pick(title)), h("span", {}, pick(text))];
    const element = h("button", { type: "button", class: "lesson" }, ...parts);
    element.addEventListener("click", () => app.go({ ...fresh(), let: "", ...settings }));
    return element;
  };
  const shelf = (/** @type {Lesson[]} */ group) => h("div", { class: "shelf" }, ...group.map(tile));
  return { elements: [h("h2", {}, t("pythonLessons")), shelf(PYTHON), h("h2", {}, t("dragonLessons")), shelf(DRAGON)] };
}

/** @type {Lesson[]} */
const PYTHON = [
  {
    title: ["Why * ends up below +", "为什么 * 在 + 的下面"],
    text: [
      "Follow one line from tokens to a tree, to bytecode, to its value.",
      "跟着一行代码，从词法单元到语法树、字节码，再到它的值。",
    ],
    sample: "x = a + b * c",
    settings: { view: "steps", python: "x = a + b * c\n", let: "a=2; b=3; c=4" },
  },
  {
    title: ["Where parentheses go", "括号去了哪里"],
    text: [
      "Two texts, one tree. Move the parentheses and see when it changes.",
      "两段文本，同一棵树。挪动括号，看看树何时改变。",
    ],
    sample: "a + (b * c)  # note",
    settings: { view: "compare", first: "a + b * c", second: "a + (b  *  c)  # note" },
  },
  {
    title: ["Work done before the program runs", "运行之前就算好了"],
    text: [
      "Choose each stage of the bytecode, and find the pass that multiplies.",
      "逐个查看字节码的各个阶段，找出是哪一遍做了乘法。",
    ],
    sample: "day = 24 * 60 * 60",
    settings: { python: "day = 24 * 60 * 60\nweek = days * 24 * 60\n", pythonPanes: "unparsed,tree,bytecode" },
  },
  {
    title: ["A loop is a jump backwards", "循环就是向回跳转"],
    text: [
      "The flow graph shows the blocks, and the edge that closes the loop.",
      "流图画出各个基本块，以及构成循环的那条回边。",
    ],
    sample: "while n > 1: …",
    settings: {
      python: "while n > 1:\n    if n % 2:\n        n = 3 * n + 1\n    else:\n        n = n // 2\n",
      pythonPanes: "tokens,flow,bytecode",
    },
  },
  {
    title: ["Change the tree, not the text", "改的是树，不是文本"],
    text: [
      "Add one to every integer. The digits inside the string are left alone.",
      "给每个整数加一，字符串里的数字却保持原样。",
    ],
    sample: "$N → $($N + 1)",
    settings: {
      view: "rewrite",
      code: "print('10*2+5', 10*2+5)\n",
      pattern: "$N",
      replacement: "$($N + 1)",
      where: "N:int",
    },
  },
  {
    title: ["Data that cannot run", "不会被执行的数据"],
    text: [
      "literal_eval reads values and refuses code. See the node where it stops.",
      "literal_eval 只读取值，拒绝代码。看看它停在哪个结点。",
    ],
    sample: "[1, 2, open('f')]",
    settings: { view: "literal", literal: "[1, -2.5, open('f')]" },
  },
];

/** @type {Lesson[]} */
const DRAGON = [
  {
    title: ["Stack code and three-address code", "栈式代码与三地址代码"],
    text: [
      "One statement of typed Python, translated both ways side by side.",
      "同一条带类型的 Python 语句，两种译法并排对照。",
    ],
    sample: "x: float = s + c * 2",
    settings: { python: "s: short = 100\nc: int = 7\nx: float = s + c * 2\n", pythonPanes: "tree,bytecode,tac" },
  },
  {
    title: ["Computing it once", "只计算一次"],
    text: ["A DAG shares what a tree repeats (section 6.1).", "语法树中重复的部分，在 DAG 中是共享的（6.1 节）。"],
    sample: "a + a * (b - c) + (b - c) * d",
    settings: { language: "dragon", dragon: "a + a * (b - c) + (b - c) * d", dragonPanes: "tac,tree,dag" },
  },
  {
    title: ["Offsets and widths", "相对地址与宽度"],
    text: [
      "Each declaration starts where the last one ended (section 6.3).",
      "每个声明都从上一个结束的地方开始（6.3 节）。",
    ],
    sample: "record { int tag; float x; } q;",
    settings: {
      language: "dragon",
      dragon: "float x;\nrecord { float x; float y; } p;\nrecord { int tag; float x; float y; } q;\nq.y = p.x + x;\n",
      dragonPanes: "tokens,layout,tac",
    },
  },
  {
    title: ["By rows or by columns", "按行还是按列"],
    text: [
      "Click a cell, then change the order and watch it move (section 6.4).",
      "点击一个单元，再改变存放次序，看它移到哪里（6.4 节）。",
    ],
    sample: "A[1..4, 1..6]",
    settings: { view: "arrays", array: "A[1..4,1..6]", element: "A[3,2]" },
  },
  {
    title: ["Why char + short is an int", "为什么 char + short 是 int"],
    text: [
      "Neither type holds the other, so both go up to their max (section 6.5).",
      "两种类型互不包含，于是都拓宽到它们的 max（6.5 节）。",
    ],
    sample: "max(char, short)",
    settings: { view: "types", from: "char", to: "short" },
  },
  {
    title: ["Jumps filled in later", "稍后再填的跳转"],
    text: [
      "Watch the true and false lists grow and get patched (section 6.7).",
      "看真、假两个列表怎样增长，又怎样被回填（6.7 节）。",
    ],
    sample: "x < 100 || x > 200 && x != y",
    settings: {
      view: "steps",
      language: "dragon",
      dragon: "if (x < 100 || x > 200 && x != y)\n    x = 0;\n",
      jumps: "backpatch",
    },
  },
];
