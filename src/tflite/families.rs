//! Operators that treat shapes and rows alike.

use super::operator::Operator;
use super::schema::Code;

macro_rules! families {
    ($($(#[$doc:meta])* $name:ident: $($code:ident)*;)*) => {
        impl Operator<'_> {$(
            $(#[$doc])*
            pub fn $name(&self) -> bool {
                matches!(self.code, $(Code::$code)|*)
            }
        )*}
    };
}

families! {
    /// Each element of the output comes from the same element of the one input.
    is_unary: ABS CAST CEIL COS DEQUANTIZE ELU EXP FAKE_QUANT FLOOR GELU HARD_SWISH LEAKY_RELU LOG
        LOGICAL_NOT LOGISTIC NEG QUANTIZE RELU RELU6 RELU_0_TO_1 RELU_N1_TO_1 ROUND RSQRT SIGN SIN
        SQRT SQUARE TANH ZEROS_LIKE;
    /// Elementwise over several inputs, by NumPy's rule.
    is_broadcasting: ADD ADD_N ATAN2 BITWISE_XOR DIV EQUAL FLOOR_DIV FLOOR_MOD GREATER
        GREATER_EQUAL LESS LESS_EQUAL LOGICAL_AND LOGICAL_OR MAXIMUM MINIMUM MUL NOT_EQUAL POW PRELU
        RIGHT_SHIFT SELECT_V2 SQUARED_DIFFERENCE SUB;
    /// Keeps the shape, and mixes elements along the last axis alone.
    is_along_last_axis: L2_NORMALIZATION LOCAL_RESPONSE_NORMALIZATION LOG_SOFTMAX SOFTMAX;
    /// Reduces the axes that its second input lists.
    is_reducer: ARG_MAX ARG_MIN MEAN REDUCE_ALL REDUCE_ANY REDUCE_MAX REDUCE_MIN REDUCE_PROD SUM;
    is_convolution: CONV_2D DEPTHWISE_CONV_2D;
    is_pool: AVERAGE_POOL_2D L2_POOL_2D MAX_POOL_2D;
    /// The output is the first input's bytes, under another shape.
    is_reshape: EXPAND_DIMS RESHAPE SQUEEZE;
    calls_subgraphs: CALL CALL_ONCE IF STABLEHLO_CASE STABLEHLO_COMPOSITE STABLEHLO_REDUCE
        STABLEHLO_REDUCE_WINDOW STABLEHLO_SCATTER STABLEHLO_SORT STABLEHLO_WHILE WHILE;
}
