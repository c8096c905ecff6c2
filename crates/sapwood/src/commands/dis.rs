use std::io::Write;

use sapwood_bytecode::dis::{self, Columns, Flow, MOST_RECORDED, Recorder};
use sapwood_bytecode::object::{Code, Const};
use sapwood_bytecode::{Compiler, Module, Options};
use sapwood_draw::printable;
use sapwood_explain::FlowJson;
use sapwood_explain::pictures::{MOST_DRAWN_INSTRUCTIONS, assembly_summary, flow_svg};
use sapwood_source::LineIndex;
use sapwood_syntax::{Mode, parse_with_warnings};

use super::layout::Format;
use crate::console::Console;
use crate::outcome::{Outcome, Stop};
use crate::source::SourceArgs;

/// Show the bytecode, as `python -m dis` does
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sapwood dis -c 'x = 2 * 3 + 1' --stages
  sapwood dis app.py --function main --format svg > main.svg")]
pub struct Args {
    #[command(flatten)]
    source: SourceArgs,

    /// Show inline caches
    #[arg(short = 'C', long)]
    show_caches: bool,

    /// Show the offset of each instruction
    #[arg(short = 'O', long)]
    show_offsets: bool,

    /// Show the source range of each instruction
    #[arg(short = 'P', long)]
    show_positions: bool,

    /// Also show the code after each pass that changed it
    #[arg(long)]
    stages: bool,

    /// Show only the code with this name, such as `main`, `Shape.area` or `<module>`
    #[arg(long, value_name = "NAME")]
    function: Option<String>,

    /// Optimise at this level: 1 drops asserts, 2 also docstrings
    #[arg(short = 'o', long, value_name = "LEVEL", default_value = "0", value_parser = clap::value_parser!(u8).range(0..=2))]
    optimize: u8,

    /// What the source is, as for `compile()`
    #[arg(short = 'm', long, default_value = "exec", ignore_case = true)]
    mode: CodeMode,

    /// A listing, or the flow graph as JSON or SVG
    #[arg(long, default_value = "text", ignore_case = true)]
    format: Format,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum CodeMode {
    Exec,
    Eval,
    Single,
}

pub fn run(args: Args, console: &mut Console) -> Outcome {
    let source = args.source.read()?;
    let filename = printable(&source.name);
    let mode = match args.mode {
        CodeMode::Exec => Mode::Exec,
        CodeMode::Eval => Mode::Eval,
        CodeMode::Single => Mode::Single,
    };
    let (mut compiler, mut recorder) = (Compiler::default(), Recorder::new(&filename));
    let (tree, module) = console.python_stage(&source, |file, warnings| {
        let (tree, options) = (parse_with_warnings(&file.text, mode, warnings)?, Options::level(args.optimize));
        let module = match args.stages {
            true => compiler.compile_observed(&tree, options, warnings, &mut recorder)?,
            false => compiler.compile(&tree, options, warnings)?,
        };
        Ok((tree, module))
    })?;
    if recorder.is_full() {
        return Err(Stop::BadInput(format!(
            "too much code for --stages, which shows up to {MOST_RECORDED} instructions"
        )));
    }
    let listing = Listing { module, filename: &filename, codes: select(module, args.function.as_deref())?, recorder };
    let columns = Columns { caches: args.show_caches, offsets: args.show_offsets, positions: args.show_positions };
    match args.format {
        Format::Text if args.stages => listing.write_stages(columns, console),
        Format::Text => listing.write_text(columns, console),
        Format::Json => listing.write_json(args.stages, tree.lines(), console),
        Format::Svg => listing.write_svg(tree.lines(), console),
    }
}

/// The code objects to show.
fn select<'m>(module: &'m Module, wanted: Option<&str>) -> Outcome<Vec<(Const, &'m Code)>> {
    let is_wanted = |code: &Code| {
        wanted.is_none_or(|wanted| [code.name, code.qualname].iter().any(|&name| module.pool.text(name) == wanted))
    };
    let codes: Vec<_> = module.codes().filter(|(_, code)| is_wanted(code)).collect();
    match wanted {
        Some(wanted) if codes.is_empty() => Err(Stop::BadInput(format!("no function or class is called `{wanted}`"))),
        _ => Ok(codes),
    }
}

struct Listing<'a> {
    module: &'a Module,
    filename: &'a str,
    codes: Vec<(Const, &'a Code)>,
    /// Empty unless the stages were asked for.
    recorder: Recorder,
}

impl Listing<'_> {
    fn write_text(&self, columns: Columns, console: &mut Console) -> Outcome {
        let mut text = String::new();
        dis::write_codes(self.module, self.codes.iter().copied(), self.filename, columns, &mut text);
        Ok(console.write_all(text.as_bytes())?)
    }

    fn write_stages(&self, columns: Columns, console: &mut Console) -> Outcome {
        let (pool, lang) = (&self.module.pool, console.lang);
        for (index, &(id, code)) in self.codes.iter().enumerate() {
            let gap = if index == 0 { "" } else { "\n" };
            writeln!(console, "{gap}== {}, line {} ==", pool.text(code.qualname), code.first_line)?;
            for stage in self.recorder.history(id) {
                writeln!(console, "\n-- {}: {}", stage.pass.name, stage.pass.summary(lang))?;
                stage.folds.iter().try_for_each(|fold| writeln!(console, "  {fold}"))?;
                write!(console, "{}", stage.flow)?;
            }
            let mut text = format!("\n-- assemble: {}\n", assembly_summary(lang));
            dis::write_code(pool, code, self.filename, columns, &mut text);
            console.write_all(text.as_bytes())?;
        }
        Ok(())
    }

    /// One line for each code object.
    fn write_json(&self, stages: bool, lines: &LineIndex, console: &mut Console) -> Outcome {
        let (pool, lang) = (&self.module.pool, console.lang);
        for &(id, code) in &self.codes {
            let (flow, stages) = (&Flow::of_code(pool, code, self.filename), stages.then(|| self.recorder.history(id)));
            serde_json::to_writer(&mut *console, &FlowJson { pool, code, flow, stages, lines, lang })?;
            writeln!(console)?;
        }
        Ok(())
    }

    fn write_svg(&self, lines: &LineIndex, console: &mut Console) -> Outcome {
        let pool = &self.module.pool;
        let mut flows = Vec::new();
        for &(id, code) in &self.codes {
            let name = pool.text(code.qualname);
            flows.extend(
                self.recorder
                    .history(id)
                    .iter()
                    .map(|stage| (format!("{name} ({})", stage.pass.name), stage.flow.clone())),
            );
            flows.push((name.into(), Flow::of_code(pool, code, self.filename)));
        }
        let count: usize = flows.iter().flat_map(|(_, flow)| &flow.blocks).map(|block| block.rows.len()).sum();
        if count > MOST_DRAWN_INSTRUCTIONS {
            let advice = "choose one function with --function";
            return Err(Stop::BadInput(format!(
                "{count} instructions are more than the {MOST_DRAWN_INSTRUCTIONS} that can be drawn: {advice}"
            )));
        }
        let picture = flow_svg(flows.iter().map(|(name, flow)| (name.as_str(), flow)), lines, console.lang);
        Ok(write!(console, "{picture}")?)
    }
}
