"""A quicker int8 graph of the same transformer, for DINOv2-small on a CPU.

In a narrow model, what lies between the matrix products takes nearly half of the time, so this
does less there. A wider model would gain little, and needs the guard against huge tokens.
"""

from onnx import helper

from searchengine.vision.encoders.transformer import RUNTIME_DOMAIN, Affine, Graph


class LeanGraph(Graph):
    OPSET, IR_VERSION = 23, 11

    def __init__(self, heads: int) -> None:
        super().__init__(heads, quantized=True)

    def project(self, tokens: str, norm: Affine, *maps: Affine) -> list[str]:
        """The tokens are rounded to int8 once for all the maps."""
        normed = self.norm(tokens, norm)
        whole, step, zero = outputs = [f"{normed}_{part}" for part in ("whole", "step", "zero")]
        self._nodes.append(helper.make_node("DynamicQuantizeLinear", [normed], outputs))

        def product(affine: Affine) -> str:
            weight, steps = affine.in_int8()
            inputs = whole, weight, step, steps, zero, "", affine.bias
            return self.node("MatMulIntegerToFloat", *inputs, domain=RUNTIME_DOMAIN)

        return [product(each) for each in maps]

    def attend(self, queries: str, keys: str, values: str) -> str:
        """For so few tokens, ONNX's own operator is quicker than the runtime's fused one."""
        heads = {"q_num_heads": self._heads, "kv_num_heads": self._heads}
        return self.node("Attention", queries, keys, values, **heads)

    def contract(self, expanded: str, contract: Affine, gelu: str = "Gelu") -> str:
        """Scaling each token would add 6% to the time, and 0.002 to the cosine with float32."""
        return self.linear(self.node(gelu, expanded, domain=RUNTIME_DOMAIN), contract)
