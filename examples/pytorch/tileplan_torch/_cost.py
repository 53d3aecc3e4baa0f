"""The multiply-accumulates of an operator. PyTorch's own counter leaves out those that are fused on a CPU."""

from collections.abc import Callable
from typing import Any

from torch.utils.flop_counter import flop_registry

from ._call import Call


def _attention(query: Any, key: Any, value: Any, *_: Any) -> Any:
    return query.numel() // max(query.shape[-1], 1) * key.shape[-2] * (query.shape[-1] + value.shape[-1])


def _recurrent(sequence: Any, weights: Any) -> Any:
    return sequence.shape[:-1].numel() * sum(weight.numel() for weight in weights if weight.dim() == 2)


def _projected_attention(query: Any, key: Any, weights: Any) -> Any:
    return _recurrent(query, weights) + 2 * query.numel() * key.shape[-2]


_FORMULAS: dict[str, Callable[..., Any]] = {
    "_scaled_dot_product_flash_attention_for_cpu": _attention,
    "_scaled_dot_product_attention_math_for_mps": _attention,
    "_scaled_dot_product_fused_attention_overrideable": _attention,
    "_native_multi_head_attention": lambda *args: _projected_attention(args[0], args[1], [args[5], args[7]]),
    "_transformer_encoder_layer_fwd": lambda *args: _projected_attention(
        args[0], args[0], [args[3], args[5], args[14], args[16]]
    ),
    "mkldnn_rnn_layer": lambda sequence, first, second, *_: _recurrent(sequence, [first, second]),
    "_cudnn_rnn": lambda sequence, weights, *_: _recurrent(sequence, weights),
    "miopen_rnn": lambda sequence, weights, *_: _recurrent(sequence, weights),
    "_grouped_mm": lambda left, right, *_: left.numel() * right.shape[-1],
    "_trilinear": lambda left, weight, *_: left.shape[0] * weight.numel(),
    "_addmm_activation": lambda _, left, right, *__: left.numel() * right.shape[-1],
    "addbmm": lambda _, left, right, *__: left.numel() * right.shape[-1],
    "addmv": lambda _, matrix, *__: matrix.numel(),
    "mv": lambda matrix, *_: matrix.numel(),
    "dot": lambda vector, *_: vector.numel(),
}


def multiply_accumulates(call: Call, result: Any) -> int:
    packet = getattr(call.operator, "overloadpacket", None)
    if packet is None or len(call.operands) < 2:
        return 0
    if formula := _FORMULAS.get(packet.__name__):
        return int(formula(*call.args))
    if formula := flop_registry.get(packet):
        return int(formula(*call.args, **call.kwargs, out_val=result)) // 2
    return 0
