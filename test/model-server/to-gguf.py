"""Downloads a small instruction model and writes it as the GGUF file that llama.cpp reads. Usage: to-gguf.py OUTPUT"""

import json
import sys

import gguf
import numpy as np
from huggingface_hub import hf_hub_download

MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"


def read_json(name):
    with open(hf_hub_download(MODEL, name), encoding="utf-8") as file:
        return json.load(file)


def tensors():
    raw = np.fromfile(hf_hub_download(MODEL, "model.safetensors"), dtype=np.uint8)
    start = 8 + int(raw[:8].view("<u8")[0])
    for name, entry in json.loads(raw[8:start].tobytes()).items():
        if name != "__metadata__":
            begin, end = entry["data_offsets"]
            bfloat16 = raw[start + begin : start + end].view("<u2")
            yield name, (bfloat16.astype("<u4") << 16).view("<f4").reshape(entry["shape"])


config, tokenizer = read_json("config.json"), read_json("tokenizer.json")
layers, heads, kv_heads = (config[key] for key in ("num_hidden_layers", "num_attention_heads", "num_key_value_heads"))
vocabulary = tokenizer["model"]["vocab"]
special = {token["id"] for token in tokenizer["added_tokens"]}

writer = gguf.GGUFWriter(sys.argv[1], "llama")
writer.add_context_length(config["max_position_embeddings"])
writer.add_embedding_length(config["hidden_size"])
writer.add_feed_forward_length(config["intermediate_size"])
writer.add_block_count(layers)
writer.add_head_count(heads)
writer.add_head_count_kv(kv_heads)
writer.add_rope_freq_base(config["rope_theta"])
writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
writer.add_tokenizer_model("gpt2")
writer.add_tokenizer_pre("smollm")
writer.add_token_list(sorted(vocabulary, key=vocabulary.get))
writer.add_token_types([gguf.TokenType.CONTROL if index in special else gguf.TokenType.NORMAL for index in range(len(vocabulary))])
writer.add_token_merges([pair if isinstance(pair, str) else " ".join(pair) for pair in tokenizer["model"]["merges"]])
writer.add_bos_token_id(config["bos_token_id"])
writer.add_eos_token_id(config["eos_token_id"])
writer.add_add_bos_token(False)
writer.add_chat_template(read_json("tokenizer_config.json")["chat_template"])

names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, layers)
for name, weights in tensors():
    groups = heads if "q_proj" in name else kv_heads if "k_proj" in name else None
    if groups:
        # The two libraries pair up the rotary dimensions differently.
        weights = weights.reshape(groups, 2, -1, weights.shape[1]).swapaxes(1, 2).reshape(weights.shape)
    target = names.get_name(name, try_suffixes=(".weight",))
    if weights.ndim == 2:
        writer.add_tensor(target, gguf.quantize(weights, gguf.GGMLQuantizationType.Q8_0), raw_dtype=gguf.GGMLQuantizationType.Q8_0)
    else:
        writer.add_tensor(target, weights)

writer.write_header_to_file()
writer.write_kv_data_to_file()
writer.write_tensors_to_file()
writer.close()
