//! Tidy tree layout in linear time: Walker's algorithm, as improved by Buchheim, Jünger and Leipert.
//!
//! Subtrees are laid out alone and then pushed together until their contours touch. Entries come after their parents,
//! so a loop backwards replaces the usual post-order recursion.

use super::Entry;

/// The centre of each node across the tree, given the room that each needs.
pub(super) fn centres(entries: &[Entry], breadths: &[f64]) -> Vec<f64> {
    let places = (0..entries.len()).map(|index| Place { ancestor: index, ..Place::default() }).collect();
    let mut layout = Layout { entries, breadths, places };
    for parent in (0..entries.len()).rev() {
        layout.place_children(parent);
    }
    let mut shifts = vec![0.0; entries.len()];
    for (index, entry) in entries.iter().enumerate().skip(1) {
        shifts[index] = shifts[entry.parent] + layout.places[entry.parent].below;
    }
    layout.places.iter().zip(shifts).map(|(place, shift)| place.x + shift).collect()
}

#[derive(Clone, Copy, Default)]
struct Place {
    /// The centre, before the `below` of each ancestor is added.
    x: f64,
    /// How far everything under the node is moved.
    below: f64,
    /// Its position among its siblings.
    rank: usize,
    /// For a leaf, the next node on a contour.
    thread: Option<usize>,
    /// The root of the latest subtree on whose right contour it was.
    ancestor: usize,
    /// A move, and a change in it, still to be shared among the siblings to the left.
    shift: f64,
    change: f64,
}

/// A node on a contour, with the sum of `below` on the way to it.
#[derive(Clone, Copy)]
struct Contour {
    node: usize,
    shift: f64,
}

#[derive(Clone, Copy)]
enum Side {
    Left,
    Right,
}

struct Layout<'a> {
    entries: &'a [Entry],
    breadths: &'a [f64],
    places: Vec<Place>,
}

impl Layout<'_> {
    fn place_children(&mut self, parent: usize) {
        let children = &self.entries[parent].children;
        let (Some(&first), Some(&last)) = (children.first(), children.last()) else { return };
        let mut deepest = first;
        for (rank, &child) in children.iter().enumerate().skip(1) {
            let before = children[rank - 1];
            self.places[child].rank = rank;
            self.move_subtree(child, self.places[before].x + self.distance(before, child) - self.places[child].x);
            self.separate(child, before, first, &mut deepest);
        }
        let (mut shift, mut change) = (0.0, 0.0);
        for &child in children.iter().rev() {
            self.move_subtree(child, shift);
            change += self.places[child].change;
            shift += self.places[child].shift + change;
        }
        self.places[parent].x = (self.places[first].x + self.places[last].x) / 2.0;
    }

    /// Moves the subtree of `child` clear of its siblings from `first` to `before`.
    fn separate(&mut self, child: usize, before: usize, first: usize, deepest: &mut usize) {
        let [mut far_left, mut left, mut right, mut far_right] =
            [first, before, child, child].map(|node| Contour { node, shift: 0.0 });
        loop {
            match (self.next(left, Side::Right), self.next(right, Side::Left)) {
                (Some(next_left), Some(next_right)) => (left, right) = (next_left, next_right),
                (Some(rest), None) => return self.thread(far_right, rest),
                (None, Some(rest)) => {
                    *deepest = child;
                    return self.thread(far_left, rest);
                }
                (None, None) => return,
            }
            far_left = self.next(far_left, Side::Left).expect("both contours of a forest are as long");
            far_right = self.next(far_right, Side::Right).expect("both contours of a tree are as long");
            self.places[far_right.node].ancestor = child;
            let x = |contour: Contour| self.places[contour.node].x + contour.shift;
            let overlap = x(left) + self.distance(left.node, right.node) - x(right);
            if overlap > 0.0 {
                let ancestor = self.places[left.node].ancestor;
                let is_sibling = self.entries[ancestor].parent == self.entries[child].parent;
                self.push_apart(if is_sibling { ancestor } else { *deepest }, child, overlap);
                right.shift += overlap;
                far_right.shift += overlap;
            }
        }
    }

    /// Moves `right` now, and notes that the siblings between the two are to spread out evenly.
    fn push_apart(&mut self, left: usize, right: usize, by: f64) {
        let share = by / (self.places[right].rank - self.places[left].rank) as f64;
        self.places[left].change += share;
        self.places[right].change -= share;
        self.places[right].shift += by;
        self.move_subtree(right, by);
    }

    fn move_subtree(&mut self, root: usize, by: f64) {
        self.places[root].x += by;
        self.places[root].below += by;
    }

    /// Lets the contour that ends at `end` go on to `rest`.
    fn thread(&mut self, end: Contour, rest: Contour) {
        self.places[end.node].thread = Some(rest.node);
        self.places[end.node].below = rest.shift - end.shift;
    }

    fn next(&self, contour: Contour, side: Side) -> Option<Contour> {
        let (children, place) = (&self.entries[contour.node].children, &self.places[contour.node]);
        let child = match side {
            Side::Left => children.first(),
            Side::Right => children.last(),
        };
        Some(Contour { node: child.copied().or(place.thread)?, shift: contour.shift + place.below })
    }

    fn distance(&self, left: usize, right: usize) -> f64 {
        (self.breadths[left] + self.breadths[right]) / 2.0
    }
}
