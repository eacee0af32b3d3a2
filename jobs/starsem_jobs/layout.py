"""How many nodes, ranks, cores and GPUs a job takes."""

from dataclasses import dataclass
from math import ceil

from . import JobsError
from .machine import Machine


@dataclass(frozen=True)
class Layout:
    nodes: int
    ranks: int
    cores_per_rank: int
    gpus_per_node: int
    worker_options: tuple[str, ...]

    @property
    def ranks_per_node(self) -> int:
        return ceil(self.ranks / self.nodes)


def plan_layout(
    machine: Machine,
    nodes: int | None = None,
    ranks: int | None = None,
    gpus: int | None = None,
    cpus: int | None = None,
) -> Layout:
    """`gpus` counts the whole job's, and `cpus` each rank's workers."""
    if gpus is None and cpus is None and machine.gpus_per_node:
        gpus = machine.gpus_per_node * nodes if nodes else ranks or 1
    gpus = gpus or 0
    ranks = ranks or gpus or nodes or 1
    gpus_per_rank = max(1, gpus // ranks) if gpus else 0
    if gpus > ranks and gpus % ranks:
        raise JobsError(f"{gpus} GPUs cannot be shared evenly by {ranks} ranks")

    # With several ranks, MPI's progress thread needs a core. So does submitting to a GPU.
    cores = (cpus or 0) + gpus_per_rank + (ranks > 1) + (gpus > 0)
    cores = max(cores, 1 + (ranks > 1))
    if 0 < machine.gpus_per_node < gpus_per_rank:
        raise JobsError(
            f"a rank cannot have {gpus_per_rank} GPUs, as a node has fewer; add --ranks"
        )
    usable_gpus = machine.gpus_per_node - machine.gpus_per_node % max(1, gpus_per_rank)
    needed = max(
        ceil(gpus / usable_gpus) if usable_gpus else 1,
        ceil(ranks / max(1, machine.cores_per_node // cores)) if machine.cores_per_node else 1,
    )
    nodes = nodes or needed
    if nodes < needed or nodes > ranks or 0 < machine.cores_per_node < cores:
        raise JobsError(
            f"{ranks} ranks of {cores} cores, with {gpus} GPUs, do not fit on {nodes} such nodes"
        )
    if machine.queue == "none" and nodes > 1:
        raise JobsError("a machine with no queue has one node; sweep --ranks, --gpus or --cpus")
    if 0 < gpus < ranks and (gpus % nodes or ranks % nodes):
        raise JobsError(f"{ranks} ranks that share {gpus} GPUs cannot be spread over {nodes} nodes")
    if cpus is None and machine.cores_per_node:
        share = machine.gpus_per_node // gpus_per_rank if gpus and machine.gpus_per_node else 1
        cores = max(cores, machine.cores_per_node // max(share, ceil(ranks / nodes)))

    options = ["--cpus", str(cpus)] if cpus else []
    options += ["--gpus", str(gpus_per_rank)] if gpus else []
    gpus_per_node = gpus // nodes if gpus < ranks else gpus_per_rank * ceil(ranks / nodes)
    return Layout(nodes, ranks, cores, gpus_per_node, tuple(options))
