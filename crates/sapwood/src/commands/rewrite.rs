use std::ffi::OsString;
use std::io::Write;
use std::path::{Component, Path, PathBuf};

use sapwood_draw::{Tone, printable_lines};
use sapwood_files::{Selection, replace};
use sapwood_rewrite::{Rule, Rules, StrayComments, write_diff};

use crate::console::{Console, Report, colour_results};
use crate::outcome::{Outcome, Status, Stop};
use crate::paths::PathArgs;
use crate::rules::{self, RuleArgs};
use crate::source::{Origin, Source};

/// Change Python by its tree, keeping its comments, layout and meaning
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  sapwood rewrite 'half($X)' '$X / 2' -c 'mid = half(lo + hi)  # rounds down'
  sapwood rewrite 'emit($$$ARGS)' 'emit($$$ARGS, sync=True)' src/
  sapwood rewrite '$N' '$($N * 1000)' --where N:int --inside 'sleep($_)' --write src/

For files it prints a unified diff; for -c and standard input, the new text. Each result is parsed and compared with
the changed tree first. A match that would lose a comment, or would not be Python, is skipped and reported.")]
pub struct Args {
    /// Python with holes, as for `find`; left out with --rules
    #[arg(required_unless_present = "rule_files", allow_hyphen_values = true)]
    pattern: Option<OsString>,

    /// Python with the pattern's names, and $( ... ) for a computed constant; '' deletes a statement
    #[arg(required_unless_present = "rule_files", allow_hyphen_values = true)]
    replacement: Option<OsString>,

    #[command(flatten)]
    paths: PathArgs,

    #[command(flatten)]
    rules: RuleArgs,

    /// Change the files
    #[arg(short, long)]
    write: bool,

    /// Exit with 1 if anything would change
    #[arg(long, conflicts_with = "write")]
    check: bool,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    files: usize,
    applied: usize,
    skipped: usize,
}

pub fn run(mut args: Args, console: &mut Console) -> Outcome {
    let rules = args.prepare(console)?;
    let folder = std::env::current_dir().and_then(|folder| folder.canonicalize()).unwrap_or_default();
    let work =
        |tally: &mut Tally, source: &Source, report: &mut Report| args.rewrite(&rules, source, &folder, tally, report);
    let threads = args.paths.for_each(console, Selection::Editable, Tally::default, work, |_, ()| Ok(()))?;
    let total = |count: fn(&Tally) -> usize| threads.iter().map(count).sum::<usize>();
    let (files, applied, skipped) =
        (total(|tally| tally.files), total(|tally| tally.applied), total(|tally| tally.skipped));
    if files > 0 {
        let counted = |count: usize, one, many| format!("{count} {}", if count == 1 { one } else { many });
        let verb = if args.write { "Rewrote" } else { "Would rewrite" };
        let summary = format!("{verb} {} in {}", counted(applied, "match", "matches"), counted(files, "file", "files"));
        let skipped = if skipped > 0 { format!("; skipped {skipped}") } else { String::new() };
        console.with_report(|report| report.note(&format!("{summary}{skipped}.")))?;
    }
    Ok(())
}

impl Args {
    fn prepare(&mut self, console: &mut Console) -> Outcome<Rules> {
        let words = [self.pattern.take(), self.replacement.take()];
        let given = match words.each_ref().map(|word| word.as_ref().map(|word| word.to_str())) {
            _ if !self.rules.rule_files.is_empty() => {
                self.paths.paths.splice(..0, words.into_iter().flatten().map(PathBuf::from));
                Vec::new()
            }
            [Some(Some(pattern)), Some(Some(replacement))] => vec![Rule::rewriting(pattern, replacement)],
            _ => return Err(Stop::Trouble("the pattern or the replacement is not UTF-8".into())),
        };
        let rules = self.rules.read(given, console)?;
        if rules.iter().all(|rule| rule.replacement.is_none()) {
            return Err(Stop::Trouble("no rule has a `replacement`".into()));
        }
        rules::prepare(&rules, console)
    }

    fn rewrite(&self, rules: &Rules, source: &Source, folder: &Path, tally: &mut Tally, report: &mut Report) {
        let Some((file, tree)) = source.decode().and_then(|file| rules::parse(&file).map(|tree| (file, tree))).ok()
        else {
            // This draws the error.
            source.python_stage(report, |file, _| rules::parse(file));
            return;
        };
        let rewritten = rules.rewrite(&tree, StrayComments::Refuse);
        rules::report_skipped(&source.name, &tree, &rewritten, report);
        tally.skipped += rewritten.skipped.len();
        if rewritten.applied == 0 {
            return source.path().map_or_else(|| print(source, &source.bytes, report), drop);
        }
        let new = match file.encode(rewritten.text()) {
            Ok(new) => new,
            Err(error) => return report.error(Status::Finding, &format!("{}: left as it is: {error}", source.name)),
        };
        report.raise(if self.check { Status::Finding } else { Status::Success });
        let Some(path) = source.path() else { return print(source, &new, report) };
        if !self.write {
            let Some(name) = name_in_diff(path, folder) else {
                let reason = "a symbolic link leads outside this folder, where `git apply` cannot follow";
                return report.note(&format!("{}: left out of the diff: {reason}; --write changes it", source.name));
            };
            write_diff(&name, &source.bytes, &new, &mut report.out);
            if colour_results() {
                report.out = coloured(&report.out);
            }
        } else if let Err(error) = replace(path, &source.bytes, &new) {
            return report.file_error(&error);
        }
        tally.files += 1;
        tally.applied += rewritten.applied;
    }
}

/// Standard input comes out byte for byte, as through a filter; the code of `-c` ends its line.
fn print(source: &Source, text: &[u8], report: &mut Report) {
    report.out.extend(text);
    report.out.extend((source.origin == Origin::Code && !text.ends_with(b"\n")).then_some(b'\n'));
}

/// The name by which `git apply`, run in `folder`, finds the file: relative, without `.`, and not through a link.
/// None if a link leads out of `folder`.
fn name_in_diff(path: &Path, folder: &Path) -> Option<Vec<u8>> {
    let target = path.canonicalize().ok();
    let is_link_within = |part: &Path| {
        let parent = folder.join(part).parent().and_then(|parent| parent.canonicalize().ok());
        part.is_symlink() && parent.is_some_and(|parent| parent.starts_with(folder))
    };
    let name = match target.as_deref().and_then(|target| target.strip_prefix(folder).ok()) {
        Some(name) => name,
        None if path.is_symlink() || path.ancestors().any(is_link_within) => return None,
        None => path,
    };
    let parts = name.components().filter(|part| matches!(part, Component::Normal(_) | Component::ParentDir));
    Some(parts.map(|part| part.as_os_str().as_encoded_bytes()).collect::<Vec<_>>().join(&b'/'))
}

fn coloured(diff: &[u8]) -> Vec<u8> {
    let mut out = Vec::new();
    for line in String::from_utf8_lossy(diff).lines() {
        let tone = [('-', Tone::Rose), ('+', Tone::Green), ('@', Tone::Blue)]
            .into_iter()
            .find(|&(sign, _)| line.starts_with(sign));
        let line = printable_lines(line);
        let _ = writeln!(out, "{}", tone.map_or_else(|| line.to_string(), |(_, tone)| tone.paint(&line, true)));
    }
    out
}
