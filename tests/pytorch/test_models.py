"""`apply` on unmodified models."""

import copy
import inspect
import io

import peft
import pytest
import torch
import torchvision
import transformers
from torch import nn
from torch.nn import functional

import tileplan_torch

from .judge import allocator_peak, assert_same, seed, state, train
from .layers import Apply, Residual, mlp

SIZES = {"hidden_size": 32, "num_hidden_layers": 3, "num_attention_heads": 2, "intermediate_size": 128}


def text(rows=4):
    tokens = torch.randint(2, 100, (rows, 48))
    mask = torch.ones_like(tokens)
    mask[0, -5:] = 0
    return {"input_ids": tokens, "attention_mask": mask, "labels": tokens}


def gpt2():
    config = transformers.GPT2Config(n_embd=32, n_layer=3, n_head=2, vocab_size=100, bos_token_id=0, eos_token_id=0)
    model, batch = transformers.GPT2LMHeadModel(config), text()
    return model, lambda: model(**batch)


def llama():
    model, batch = transformers.LlamaForCausalLM(transformers.LlamaConfig(vocab_size=100, **SIZES)), text()
    return model, lambda: model(**batch)


def lora_in_bf16():
    config = peft.LoraConfig(r=4, target_modules=["q_proj", "v_proj"], lora_dropout=0.1, task_type="CAUSAL_LM")
    model, batch = peft.get_peft_model(llama()[0], config), text()
    return model, torch.autocast("cpu", torch.bfloat16)(lambda: model(**batch))


def bert_with_frozen_layers():
    model, batch = transformers.BertForMaskedLM(transformers.BertConfig(vocab_size=100, **SIZES)), text()
    model.bert.embeddings.requires_grad_(False)
    model.bert.encoder.layer[0].requires_grad_(False)
    return model, lambda: model(**batch, return_dict=False)


def t5():
    config = transformers.T5Config(vocab_size=100, d_model=32, d_kv=8, d_ff=128, num_layers=2, decoder_start_token_id=0)
    model, batch = transformers.T5ForConditionalGeneration(config), text()
    return model, lambda: model(**batch).loss


def vit():
    model = transformers.ViTForImageClassification(transformers.ViTConfig(image_size=32, patch_size=4, **SIZES))
    images, labels = torch.randn(4, 3, 32, 32), torch.randint(2, (4,))
    return model, lambda: model(images, labels=labels)


def resnet():
    model = torchvision.models.ResNet(torchvision.models.resnet.Bottleneck, [2, 1, 1, 1], 4, width_per_group=4)
    images, labels = torch.randn(4, 3, 96, 96), torch.randint(4, (4,))
    return model, lambda: functional.cross_entropy(model(images), labels)


def siamese():
    model, batches = nn.Sequential(*(Residual(mlp(32, 128)) for _ in range(4))), torch.randn(2, 128, 32)
    return model, lambda: functional.mse_loss(model(batches[0]), model(batches[1]))


def step_of(example):
    def step(_=0):
        result = example()
        (result if isinstance(result, torch.Tensor) else result[0]).backward()

    return step


@pytest.mark.parametrize("make", [gpt2, llama, lora_in_bf16, bert_with_frozen_layers, t5, vit, resnet, siamese])
def test_a_budget_holds_and_training_is_the_same(make):
    seed()
    model, example = make()
    expected = train(model.train(), step_of(example), 2)
    stored = allocator_peak(step_of(example))

    seed()
    model, example = make()
    before, budget = state(model), stored * 3 // 4
    plan = tileplan_torch.apply(model, example, budget)
    predicted, measured = plan.measure()
    assert_same(state(model), before)
    assert 0 < plan.recompute < 1 and plan.recomputed
    assert_same(train(model.train(), step_of(example), 2), expected)
    assert 0.95 * predicted <= allocator_peak(step_of(example)) <= measured == predicted == plan.peak <= budget

    plan.undo()
    assert "forward" not in vars(model)
    assert allocator_peak(step_of(example)) == stored


@pytest.mark.parametrize("make", [gpt2, llama])
def test_no_worse_than_the_model_s_own_checkpoints(make):
    model, full = make()
    step = step_of(lambda: full().loss)
    model.train().gradient_checkpointing_enable()
    step()
    theirs = allocator_peak(step)
    model.gradient_checkpointing_disable()
    plan = tileplan_torch.apply(model, lambda: full().loss, theirs)
    assert allocator_peak(step) <= theirs
    assert plan.recompute < 0.9


def test_the_model_still_generates_copies_and_saves():
    model, example = gpt2()
    tokens, signature = text()["input_ids"][:1, :4], inspect.signature(model.forward)
    expected = model.eval().generate(tokens, max_new_tokens=3)
    plan = tileplan_torch.apply(model, example)
    assert not model.training and inspect.signature(model.forward) == signature
    assert torch.equal(model.generate(tokens, max_new_tokens=3), expected)
    # It was planned for training, with dropout.
    step_of(lambda: model.train()(**text()))()
    assert 0.95 * plan.peak <= allocator_peak(step_of(example)) <= plan.peak

    model, _ = siamese()
    batch = torch.randn(128, 32)
    tileplan_torch.apply(model, lambda: model(batch).sum())
    torch.save(model, file := io.BytesIO())
    for twin in (copy.deepcopy(model), torch.load(io.BytesIO(file.getvalue()), weights_only=False)):
        twin(batch).sum().backward()
        assert twin[0][0][0].weight.grad is not None and model[0][0][0].weight.grad is None


def test_a_larger_batch_is_refused_but_can_be_measured():
    model, example = llama()
    plan = tileplan_torch.apply(model, example)
    model(**text(rows=3)).loss.backward()
    with pytest.raises(ValueError, match="step '.+' keeps .* plan again with the largest batch"):
        model(**text(rows=6))
    assert plan.measure(lambda: model(**text(rows=6))).measured > 1.3 * plan.peak
    again = tileplan_torch.apply(model, lambda: model(**text(rows=6)))
    model(**text(rows=6)).loss.backward()
    plan.undo()
    again.undo()
    assert "forward" not in vars(model)


def test_mistakes_are_named_and_change_nothing():
    model, example = llama()
    tokens, before = text()["input_ids"], state(model)
    for wrong, budget, message in [
        (example, "1kB", "no plan fits a budget of 1,000 bytes: the least peak found is"),
        (lambda: model(tokens), None, "with no loss: give the model its labels"),
        (lambda: model(tokens).logits, None, r"shape \[4, 48, 100\]: compute the loss"),
        (lambda: model.lm_head.weight.sum(), None, "does not call the model"),
        (lambda: example().loss.detach(), None, "has no gradient"),
    ]:
        with pytest.raises(ValueError, match=message):
            tileplan_torch.apply(model, wrong, budget)
    with pytest.raises(IndexError, match="step '.+': index out of range"):
        tileplan_torch.apply(model, lambda: model(tokens + 100))
    with pytest.raises(TypeError, match="lambda"):
        tileplan_torch.apply(model, text())
    assert "forward" not in vars(model)
    after = state(model)
    assert_same({name: after[name] for name in model.state_dict()}, {name: before[name] for name in model.state_dict()})


def test_hugging_face_s_trainer_in_mixed_precision(tmp_path):
    def trained(is_planned):
        seed()
        model, batch = llama()[0], text(rows=16)
        rows = [{name: column[row] for name, column in batch.items()} | {"unused": "text"} for row in range(16)]
        if is_planned:
            with torch.autocast("cpu", torch.bfloat16):
                tileplan_torch.apply(model, lambda: model(**{name: column[:4] for name, column in batch.items()}))
        options = {"per_device_train_batch_size": 4, "gradient_accumulation_steps": 2, "num_train_epochs": 1}
        arguments = transformers.TrainingArguments(tmp_path, bf16=True, use_cpu=True, save_strategy="no", **options)
        trainer = transformers.Trainer(model, arguments, train_dataset=rows)
        trainer.train()
        after = state(model)
        model = trainer.accelerator.unwrap_model(model, keep_fp32_wrapper=False)
        with torch.autocast("cpu", torch.bfloat16):
            return after, allocator_peak(step_of(lambda: model(**text())))

    (actual, planned_peak), (expected, stored_peak) = trained(True), trained(False)
    assert_same(actual, expected)
    assert planned_peak < 0.75 * stored_peak


@pytest.mark.filterwarnings("ignore:Using `torch.compile")
def test_a_compiled_block_stays_compiled():
    graphs, runs = [], []

    def backend(graph, _):
        graphs.append(graph)
        return lambda *inputs: runs.append(graph) or graph(*inputs)

    model, example = siamese()
    model[1] = torch.compile(model[1], backend=backend)
    tileplan_torch.apply(model, example)
    step_of(example)()
    compiled = len(graphs)
    runs.clear()
    for _ in range(3):
        step_of(example)()
    assert (len(graphs), len(runs)) == (compiled, 6)


def test_transforms_export_and_anomaly_detection_still_work():
    roots = Apply(lambda batch: (batch.abs() + 1).log().sqrt())
    model, batch = nn.Sequential(*(Residual(mlp(64, 256), roots) for _ in range(3))), torch.randn(512, 64)
    slope = torch.func.grad(lambda batch: model(batch).sum())
    expected = slope(batch)
    with torch.autograd.set_detect_anomaly(True):
        assert tileplan_torch.apply(model, lambda: model(batch).sum()).recomputed
    assert torch.equal(slope(batch), expected)
    assert torch.equal(torch.export.export(model, (batch,)).module()(batch), model(batch))


def test_a_plan_replaces_that_of_a_part():
    part, example = siamese()
    tileplan_torch.apply(part, example)
    whole, batch = nn.Sequential(part, nn.Tanh()), torch.randn(512, 32)
    assert tileplan_torch.apply(whole, lambda: whole(batch).sum()).recomputed
    assert "forward" not in vars(part)
