//! Turns the declaration in `nodes.rs` into typed nodes, their storage, and the untyped view of both.

macro_rules! declare_tree {
    (
        symbols { $( $(#[$symbol_doc:meta])* $Symbol:ident as $symbol_name:literal { $($Sign:ident),* } )* }
        choices { $(
            $(#[$choice_doc:meta])*
            $Choice:ident($ChoiceKind:ident) as $choice_name:literal in $choice_pool:ident, located: $choice_located:literal {
                $( $(#[$case_doc:meta])* $Case:ident $({ $($field:ident : $Type:ty $(= since $since:literal)?),* })?, )*
            }
        )* }
        records { $(
            $(#[$record_doc:meta])*
            $Record:ident = $record_name:literal as $record_base:literal in $record_pool:ident, located: $record_located:literal {
                $($member:ident : $MemberType:ty),*
            }
        )* }
        lists { $( $Items:ident($Item:ty) in $item_pool:ident, )* }
    ) => {
        use sapwood_source::Span;

        use super::Tree;
        use super::field::{BuildError, Field, FieldInfo, FieldType, FieldValue};
        use super::store::{ListItem, NodeType, Stored, heap_size};

        /// Any node of a tree, whatever its type. Operators and contexts are nodes too, as in CPython.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[allow(missing_docs)]
        pub enum Node {
            $( $Choice(Id<$Choice>), )*
            $( $Record(Id<$Record>), )*
            $( $Symbol($Symbol), )*
        }

        /// The type of a node, such as `stmt` or `expr`: what a field may hold.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[allow(missing_docs)]
        pub enum Category {
            $( $Choice, )*
            $( $Record, )*
            $( $Symbol, )*
        }

        impl Category {
            /// The name of the base class in the `ast` module.
            pub const fn name(self) -> &'static str {
                match self {
                    $( Self::$Choice => $choice_name, )*
                    $( Self::$Record => $record_base, )*
                    $( Self::$Symbol => $symbol_name, )*
                }
            }

            /// Whether CPython gives such nodes `lineno` and the other three positions.
            pub const fn is_located(self) -> bool {
                match self {
                    $( Self::$Choice => $choice_located, )*
                    $( Self::$Record => $record_located, )*
                    $( Self::$Symbol => false, )*
                }
            }
        }

        /// The class of a node, such as `BinOp` or `Load`.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[allow(missing_docs)]
        #[repr(u8)]
        pub enum Kind {
            $( $( $Case, )* )*
            $( $Record, )*
            $( $( $Sign, )* )*
        }

        impl Kind {
            /// Every kind, each at the index `kind as usize`.
            pub const ALL: &'static [Self] = &[$( $( Self::$Case, )* )* $( Self::$Record, )* $( $( Self::$Sign, )* )*];

            /// The name of the class in the `ast` module.
            #[inline]
            pub const fn name(self) -> &'static str {
                match self {
                    $( $( Self::$Case => stringify!($Case), )* )*
                    $( Self::$Record => $record_name, )*
                    $( $( Self::$Sign => stringify!($Sign), )* )*
                }
            }

            /// The type that nodes of this kind have.
            #[inline]
            pub const fn category(self) -> Category {
                match self {
                    $( $( Self::$Case => Category::$Choice, )* )*
                    $( Self::$Record => Category::$Record, )*
                    $( $( Self::$Sign => Category::$Symbol, )* )*
                }
            }

            /// The fields in CPython's order, for all versions of Python: see [`FieldInfo::since`].
            #[inline]
            pub const fn fields(self) -> &'static [FieldInfo] {
                match self {
                    $( $( Self::$Case => const {
                        &[$( $( FieldInfo::new::<$Type>(stringify!($field), 0 $(+ $since)?), )* )?]
                    }, )* )*
                    $( Self::$Record => const { &[$( FieldInfo::new::<$MemberType>(stringify!($member), 0), )*] }, )*
                    $( $( Self::$Sign => &[], )* )*
                }
            }
        }

        $(
            $(#[$symbol_doc])*
            #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
            #[allow(missing_docs)]
            pub enum $Symbol { $($Sign),* }

            impl $Symbol {
                /// The class of this node.
                #[inline]
                pub const fn kind(self) -> Kind {
                    match self { $( Self::$Sign => Kind::$Sign ),* }
                }
            }

            impl From<$Symbol> for Node {
                #[inline]
                fn from(symbol: $Symbol) -> Self {
                    Self::$Symbol(symbol)
                }
            }

            impl FieldValue for $Symbol {
                const TYPE: FieldType = FieldType::Node(Category::$Symbol);

                #[inline(always)]
                fn read(self, _: &Tree) -> Field<'_> {
                    Field::Node(self.into())
                }

                fn store(field: Field<'_>, _: &mut Tree) -> Option<Self> {
                    if let Field::Node(Node::$Symbol(symbol)) = field { Some(symbol) } else { None }
                }

                #[inline(always)]
                fn children(self, _: &Tree, visit: &mut impl FnMut(Node)) {
                    visit(self.into());
                }
            }
        )*

        $(
            $(#[$choice_doc])*
            #[derive(Clone, Copy, Debug)]
            pub struct $Choice {
                /// Where the node is in the source.
                pub span: Span,
                /// Its class and fields.
                pub kind: $ChoiceKind,
            }

            #[doc = concat!("The classes of [`", stringify!($Choice), "`], with the fields that the `ast` module documents.")]
            #[derive(Clone, Copy, Debug)]
            #[allow(missing_docs)]
            pub enum $ChoiceKind {
                $( $(#[$case_doc])* $Case $({ $($field: $Type),* })?, )*
            }

            impl $ChoiceKind {
                /// The class alone.
                #[inline]
                pub const fn kind(&self) -> Kind {
                    match self { $( Self::$Case { .. } => Kind::$Case ),* }
                }
            }

            declare_tree!(@node $Choice in $choice_pool);
        )*

        $(
            $(#[$record_doc])*
            #[derive(Clone, Copy, Debug)]
            #[allow(missing_docs)]
            pub struct $Record {
                /// Where the node is in the source.
                pub span: Span,
                $( pub $member: $MemberType, )*
            }

            declare_tree!(@node $Record in $record_pool);
        )*

        /// The members of a list field.
        #[derive(Clone, Copy, Debug)]
        #[allow(missing_docs)]
        pub enum Items<'t> {
            $( $Items(&'t [$Item]), )*
            /// Members of any type, for [`Tree::build`]. Reading a field never gives this.
            Fields(&'t [Field<'t>]),
        }

        impl<'t> Items<'t> {
            /// The number of members.
            #[inline]
            pub const fn len(self) -> usize {
                match self {
                    $( Self::$Items(items) => items.len(), )*
                    Self::Fields(items) => items.len(),
                }
            }

            /// The member at `index`, which must be less than [`Items::len`].
            #[inline]
            pub fn get(self, tree: &'t Tree, index: usize) -> Field<'t> {
                match self {
                    $( Self::$Items(items) => items[index].read(tree), )*
                    Self::Fields(items) => items[index],
                }
            }
        }

        /// One flat buffer for each type of node.
        #[derive(Clone, Debug, Default)]
        pub struct NodePools {
            $( pub(crate) $choice_pool: Vec<$Choice>, )*
            $( pub(crate) $record_pool: Vec<$Record>, )*
        }

        impl NodePools {
            pub(crate) fn count(&self) -> usize {
                0 $( + self.$choice_pool.len() )* $( + self.$record_pool.len() )*
            }

            pub(crate) fn heap_size(&self) -> usize {
                0 $( + heap_size(&self.$choice_pool) )* $( + heap_size(&self.$record_pool) )*
            }

            pub(crate) fn shrink_to_fit(&mut self) {
                $( self.$choice_pool.shrink_to_fit(); )*
                $( self.$record_pool.shrink_to_fit(); )*
            }
        }

        /// One flat buffer for each type of list member.
        #[derive(Clone, Debug, Default)]
        pub struct ItemPools {
            $( pub(crate) $item_pool: Vec<$Item>, )*
        }

        impl ItemPools {
            pub(crate) fn heap_size(&self) -> usize {
                0 $( + heap_size(&self.$item_pool) )*
            }

            pub(crate) fn shrink_to_fit(&mut self) {
                $( self.$item_pool.shrink_to_fit(); )*
            }
        }

        $(
            impl ListItem for $Item {
                #[inline(always)]
                fn pool(pools: &ItemPools) -> &Vec<Self> {
                    &pools.$item_pool
                }

                #[inline(always)]
                fn pool_mut(pools: &mut ItemPools) -> &mut Vec<Self> {
                    &mut pools.$item_pool
                }

                #[inline(always)]
                fn items(items: &[Self]) -> Items<'_> {
                    Items::$Items(items)
                }
            }
        )*

        impl Tree {
            /// The class of `node`.
            #[inline]
            pub fn kind(&self, node: impl Into<Node>) -> Kind {
                match node.into() {
                    $( Node::$Choice(id) => self[id].kind.kind(), )*
                    $( Node::$Record(_) => Kind::$Record, )*
                    $( Node::$Symbol(symbol) => symbol.kind(), )*
                }
            }

            /// Where `node` is in the source. Only operators and contexts have no span.
            #[inline]
            pub fn span(&self, node: impl Into<Node>) -> Option<Span> {
                match node.into() {
                    $( Node::$Choice(id) => Some(self[id].span), )*
                    $( Node::$Record(id) => Some(self[id].span), )*
                    $( Node::$Symbol(_) => None, )*
                }
            }

            /// Calls `visit` with each field of `node`, in the order of [`Kind::fields`].
            #[inline]
            pub fn for_each_field<'t>(&'t self, node: impl Into<Node>, mut visit: impl FnMut(&'static FieldInfo, Field<'t>)) {
                match node.into() {
                    $( Node::$Choice(id) => match self[id].kind {
                        $( $ChoiceKind::$Case $({ $($field),* })? => { $( $(
                            visit(const { &FieldInfo::new::<$Type>(stringify!($field), 0 $(+ $since)?) }, $field.read(self));
                        )* )? } )*
                    }, )*
                    $( Node::$Record(id) => { $(
                        visit(const { &FieldInfo::new::<$MemberType>(stringify!($member), 0) }, self[id].$member.read(self));
                    )* } )*
                    $( Node::$Symbol(_) => {} )*
                }
            }

            /// Calls `visit` with each child of `node`, in the order of `ast.iter_child_nodes`.
            #[inline]
            pub fn for_each_child(&self, node: impl Into<Node>, mut visit: impl FnMut(Node)) {
                match node.into() {
                    $( Node::$Choice(id) => match self[id].kind {
                        $( $ChoiceKind::$Case $({ $($field),* })? => { $( $( $field.children(self, &mut visit); )* )? } )*
                    }, )*
                    $( Node::$Record(id) => { $( self[id].$member.children(self, &mut visit); )* } )*
                    $( Node::$Symbol(_) => {} )*
                }
            }

            /// Adds a node of any kind, given its fields in the order of [`Kind::fields`].
            ///
            /// Child nodes must already be in this tree. Text, constants and lists are copied in.
            pub fn build(&mut self, kind: Kind, span: Span, fields: &[Field<'_>]) -> Result<Node, BuildError> {
                let mut given = super::field::Given::new(kind, fields);
                Ok(match kind {
                    $( $( Kind::$Case => {
                        let kind = $ChoiceKind::$Case $({ $($field: given.next(self)?),* })?;
                        self.add($Choice { span, kind }).into()
                    } )* )*
                    $( Kind::$Record => {
                        let record = $Record { span, $($member: given.next(self)?),* };
                        self.add(record).into()
                    } )*
                    $( $( Kind::$Sign => $Symbol::$Sign.into(), )* )*
                })
            }
        }

    };

    (@node $Type:ident in $pool:ident) => {
        impl Stored for $Type {
            #[inline(always)]
            fn pool(tree: &Tree) -> &Vec<Self> {
                &tree.nodes.$pool
            }

            #[inline(always)]
            fn pool_mut(tree: &mut Tree) -> &mut Vec<Self> {
                &mut tree.nodes.$pool
            }
        }

        impl NodeType for $Type {
            const CATEGORY: Category = Category::$Type;

            #[inline(always)]
            fn node(id: Id<Self>) -> Node {
                Node::$Type(id)
            }

            #[inline(always)]
            fn id(node: Node) -> Option<Id<Self>> {
                if let Node::$Type(id) = node { Some(id) } else { None }
            }
        }
    };
}

pub(super) use declare_tree;
