// The page's own words, in English and Simplified Chinese. Explanations come from the server.

/** @satisfies {Record<string, [en: string, zh: string]>} */
const PHRASES = {
  explore: ["Explore", "探索"],
  steps: ["Step through", "单步演示"],
  compare: ["Compare", "比较"],
  rewrite: ["Rewrite", "改写"],
  literal: ["Literal", "字面量"],
  arrays: ["Arrays", "数组"],
  types: ["Types", "类型"],
  lessons: ["Lessons", "小课堂"],
  otherLang: ["中文", "English"],
  theme: ["Light or dark", "浅色或深色"],
  tooLarge: [
    "The text is too large for the explorer. Use the command line for it.",
    "文本太大，无法在此显示，请改用命令行。",
  ],
  tooSlow: ["That took too long. Try something shorter.", "处理超时，请换一段较短的代码。"],
  noServer: ["The server has stopped. Run “sapwood explore” again.", "服务已停止，请重新运行 sapwood explore。"],

  source: ["Source", "源代码"],
  language: ["Language", "语言"],
  dragon: ["Dragon Book", "龙书语言"],
  line: ["Line", "行"],
  jumps: ["Jumps", "跳转"],
  fall: ["fall-through", "穿越"],
  plain: ["plain", "普通"],
  backpatch: ["backpatching", "回填"],
  order: ["Order", "存放次序"],
  row: ["by rows", "按行"],
  column: ["by columns", "按列"],
  model: ["Widths", "宽度模型"],
  book: ["the book's", "龙书"],
  c: ["C", "C"],
  let: ["Values", "变量的值"],
  dragonLet: ["First values", "变量的初值"],

  pane: ["What this pane shows", "此窗格的内容"],
  variant: ["Stage or form", "阶段或形式"],
  tokens: ["Tokens", "词法单元"],
  tree: ["Tree", "语法树"],
  dump: ["Tree as text", "语法树（文本）"],
  unparsed: ["Unparsed", "还原的源代码"],
  counts: ["Node counts", "结点统计"],
  bytecode: ["Bytecode", "字节码"],
  flow: ["Flow graph", "流图"],
  tac: ["Three-address code", "三地址代码"],
  layout: ["Declarations", "存储布局"],
  dag: ["DAG", "DAG"],
  run: ["Result", "运行结果"],
  picture: [
    "Picture. Up and down move through it, Enter picks, + and - zoom.",
    "图。上下键逐项移动，回车键选中，+ 和 - 缩放。",
  ],
  zoomIn: ["Zoom in", "放大"],
  zoomOut: ["Zoom out", "缩小"],
  fit: ["Fit", "适应窗格"],
  saveSvg: ["Save as SVG", "保存为 SVG"],

  toFirst: ["First step", "第一步"],
  back: ["Back", "上一步"],
  play: ["Play", "播放"],
  pause: ["Pause", "暂停"],
  forward: ["Forward", "下一步"],
  toLast: ["Last step", "最后一步"],
  timeline: ["Timeline", "时间轴"],
  predict: ["Predict", "先猜再看"],
  correct: ["Right.", "答对了。"],
  incorrect: ["Not quite. It is: ", "不对，答案是："],
  keysHint: ["← and → take a step, and Space plays.", "按 ← 和 → 单步，按空格键播放。"],

  first: ["First", "第一段"],
  second: ["Second", "第二段"],
  verdict: ["Same tree?", "语法树相同吗？"],
  rule: ["Rule", "规则"],
  ruleHint: [
    "$X is any node, $$$XS any list, and $( … ) is computed.",
    "$X 匹配任意结点，$$$XS 匹配任意序列，$( … ) 会被求值。",
  ],
  pattern: ["Pattern", "模式"],
  replacement: ["Replacement", "替换为"],
  where: ["Only where", "限定条件"],
  matches: ["Matches", "匹配"],
  diff: ["Diff", "差异"],
  value: ["Value", "值"],

  exercise: ["Exercise", "题目"],
  cellHint: ["Type it as the book writes it, or click a cell.", "照书上的写法输入，或点击一个单元。"],
  array: ["Array", "数组"],
  element: ["Element", "元素"],
  width: ["Width", "元素宽度"],
  base: ["Base", "首地址"],
  known: ["Known addresses", "已知地址"],
  packed: ["Packed", "压缩存储"],
  none: ["no", "不压缩"],
  lower: ["lower triangle", "下三角"],
  upper: ["upper triangle", "上三角"],
  "symmetric-lower": ["symmetric, lower", "对称，存下三角"],
  "symmetric-upper": ["symmetric, upper", "对称，存上三角"],
  tridiagonal: ["tridiagonal", "三对角"],
  working: ["Working", "计算过程"],
  memory: ["Grid and memory", "网格与内存"],
  pair: ["Pick two types", "选择两个类型"],
  from: ["From", "从"],
  to: ["To", "到"],
  conversion: ["Conversion", "转换"],
  hierarchy: ["Hierarchy", "类型层次"],

  pythonLessons: ["Inside Python", "走进 Python"],
  dragonLessons: ["The Dragon Book, chapter 6", "龙书第 6 章"],
};

/** @typedef {keyof typeof PHRASES} Phrase */

/** @param {Phrase} phrase Gives it in the page's language. */
export function t(phrase) {
  return pick(PHRASES[phrase]);
}

/** @param {string[]} translations */
export function pick([english, chinese]) {
  return document.documentElement.lang.startsWith("zh") ? chinese : english;
}
