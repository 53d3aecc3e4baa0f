//! Writes small models, by the format's own numbers and without the crate's schema.

use flatbuffers::{FlatBufferBuilder, TableFinishedWIPOffset, UnionWIPOffset, WIPOffset};

pub mod code {
    pub const ADD: i32 = 0;
    pub const AVERAGE_POOL_2D: i32 = 1;
    pub const CONCATENATION: i32 = 2;
    pub const CONV_2D: i32 = 3;
    pub const FULLY_CONNECTED: i32 = 9;
    pub const RELU: i32 = 19;
    pub const RESHAPE: i32 = 22;
    pub const RESIZE_BILINEAR: i32 = 23;
    pub const SOFTMAX: i32 = 25;
    pub const SVDF: i32 = 27;
    pub const CUSTOM: i32 = 32;
    pub const PAD: i32 = 34;
    pub const BATCH_TO_SPACE_ND: i32 = 37;
    pub const SPACE_TO_BATCH_ND: i32 = 38;
    pub const TRANSPOSE: i32 = 39;
    pub const MEAN: i32 = 40;
    pub const STRIDED_SLICE: i32 = 45;
    pub const TRANSPOSE_CONV: i32 = 67;
    pub const TILE: i32 = 69;
    pub const SHAPE: i32 = 77;
    pub const UNPACK: i32 = 88;
    pub const RESIZE_NEAREST_NEIGHBOR: i32 = 97;
    pub const WHERE: i32 = 109;
    pub const CALL_ONCE: i32 = 129;
    pub const VAR_HANDLE: i32 = 142;
    pub const READ_VARIABLE: i32 = 143;
    pub const ASSIGN_VARIABLE: i32 = 144;
}

pub mod element {
    pub const INT32: u8 = 2;
    pub const STRING: u8 = 5;
    pub const INT8: u8 = 9;
    pub const RESOURCE: u8 = 13;
    pub const INT4: u8 = 17;
}

#[derive(Clone, Debug, Default)]
pub struct Tensor {
    pub shape: Vec<i32>,
    pub signature: Vec<i32>,
    pub element: u8,
    pub data: Vec<u8>,
    /// The place and the length of data that lies outside the flatbuffer.
    pub outside: Option<(u64, u64)>,
    pub variable: bool,
}

#[derive(Clone, Debug, Default)]
pub struct Operator {
    pub code: i32,
    pub custom: (&'static str, Vec<u8>),
    pub inputs: Vec<i32>,
    pub outputs: Vec<i32>,
    /// The number of the options' table, and its fields in order. A word's low byte serves as a byte.
    pub options: (u8, Vec<i32>),
}

#[derive(Clone, Debug, Default)]
pub struct Sketch {
    pub tensors: Vec<Tensor>,
    pub operators: Vec<Operator>,
    pub inputs: Vec<i32>,
    pub outputs: Vec<i32>,
    pub subgraphs: Vec<Sketch>,
}

impl Sketch {
    pub fn tensor(&mut self, shape: &[i32]) -> i32 {
        self.tensors.push(Tensor {
            shape: shape.to_vec(),
            element: element::INT8,
            ..Tensor::default()
        });
        self.tensors.len() as i32 - 1
    }

    pub fn at(&mut self, tensor: i32) -> &mut Tensor {
        &mut self.tensors[tensor as usize]
    }

    pub fn input(&mut self, shape: &[i32]) -> i32 {
        let tensor = self.tensor(shape);
        self.inputs.push(tensor);
        tensor
    }

    pub fn weights(&mut self, shape: &[i32]) -> i32 {
        let tensor = self.tensor(shape);
        self.at(tensor).data = vec![1; shape.iter().product::<i32>() as usize];
        tensor
    }

    pub fn integers(&mut self, values: &[i32]) -> i32 {
        let tensor = self.tensor(&[values.len() as i32]);
        self.at(tensor).element = element::INT32;
        self.at(tensor).data = values.iter().flat_map(|v| v.to_le_bytes()).collect();
        tensor
    }

    /// Adds an operator, whose output becomes the model's. A length of -1 is stored as converters do.
    pub fn apply(&mut self, code: i32, inputs: &[i32], shape: &[i32]) -> i32 {
        let output = self.tensor(&shape.iter().map(|len| len.abs()).collect::<Vec<_>>());
        self.at(output).signature = shape.to_vec();
        self.operators.push(Operator {
            code,
            inputs: inputs.to_vec(),
            outputs: vec![output],
            ..Operator::default()
        });
        self.outputs = vec![output];
        output
    }

    pub fn last(&mut self) -> &mut Operator {
        self.operators.last_mut().unwrap()
    }

    pub fn file(&self) -> Vec<u8> {
        let mut writer = Writer::default();
        writer.add_buffer(&Tensor::default());
        let subgraphs = [self].into_iter().chain(&self.subgraphs);
        let subgraphs: Vec<_> = subgraphs.map(|sketch| writer.subgraph(sketch)).collect();
        let lists = [writer.codes.clone(), subgraphs, writer.buffers.clone()];
        let [codes, subgraphs, buffers] = lists.map(|list| writer.list(&list));
        let root = writer.table(&[
            (0, Field::Word(3)),
            (1, codes),
            (2, subgraphs),
            (4, buffers),
        ]);
        writer.builder.finish(root, Some("TFL3"));
        writer.builder.finished_data().to_vec()
    }
}

type Table = WIPOffset<TableFinishedWIPOffset>;

#[derive(Clone, Copy)]
enum Field {
    Word(i32),
    Long(u64),
    Link(WIPOffset<UnionWIPOffset>),
}

#[derive(Default)]
struct Writer {
    builder: FlatBufferBuilder<'static>,
    buffers: Vec<Table>,
    codes: Vec<Table>,
}

impl Writer {
    fn list<T: flatbuffers::Push + 'static>(&mut self, items: &[T]) -> Field {
        Field::Link(self.builder.create_vector(items).as_union_value())
    }

    fn table(&mut self, fields: &[(u16, Field)]) -> Table {
        let table = self.builder.start_table();
        for &(number, field) in fields {
            match field {
                Field::Word(word) => self.builder.push_slot_always(4 + 2 * number, word),
                Field::Long(long) => self.builder.push_slot_always(4 + 2 * number, long),
                Field::Link(link) => self.builder.push_slot_always(4 + 2 * number, link),
            }
        }
        self.builder.end_table(table)
    }

    fn add_buffer(&mut self, tensor: &Tensor) -> Field {
        let fields = match tensor.outside {
            Some((offset, len)) => vec![(1, Field::Long(offset)), (2, Field::Long(len))],
            None => vec![(0, self.list(&tensor.data))],
        };
        let buffer = self.table(&fields);
        self.buffers.push(buffer);
        Field::Word(self.buffers.len() as i32 - 1)
    }

    fn tensor(&mut self, tensor: &Tensor) -> Table {
        let fields = [
            (0, self.list(&tensor.shape)),
            (1, Field::Word(tensor.element.into())),
            (2, self.add_buffer(tensor)),
            (3, self.list(b"two\nlines")),
            (5, Field::Word(tensor.variable.into())),
            (7, self.list(&tensor.signature)),
            (8, Field::Word((!tensor.shape.is_empty()).into())),
        ];
        self.table(&fields)
    }

    fn operator(&mut self, operator: &Operator) -> Table {
        let name = self.list(operator.custom.0.as_bytes());
        let code = self.table(&[(1, name), (3, Field::Word(operator.code))]);
        self.codes.push(code);
        let options = operator.options.1.iter().map(|&word| Field::Word(word));
        let options = self.table(&(0..).zip(options).collect::<Vec<_>>());
        let fields = [
            (0, Field::Word(self.codes.len() as i32 - 1)),
            (1, self.list(&operator.inputs)),
            (2, self.list(&operator.outputs)),
            (3, Field::Word(operator.options.0.into())),
            (4, Field::Link(options.as_union_value())),
            (5, self.list(&operator.custom.1)),
        ];
        self.table(&fields)
    }

    fn subgraph(&mut self, sketch: &Sketch) -> Table {
        let tensors: Vec<_> = sketch.tensors.iter().map(|t| self.tensor(t)).collect();
        let operators: Vec<_> = sketch.operators.iter().map(|o| self.operator(o)).collect();
        let fields = [
            (0, self.list(&tensors)),
            (1, self.list(&sketch.inputs)),
            (2, self.list(&sketch.outputs)),
            (3, self.list(&operators)),
        ];
        self.table(&fields)
    }
}
