"""The quick study through a real one-node SLURM. Opt-in: see docs/workflow.md."""

import os
import socket
import subprocess
import time
from pathlib import Path

import pytest

from tests.workflow.running import QUICK, contents, snakemake

pytestmark = pytest.mark.skipif(
    not os.environ.get("OCGP_TEST_SLURM"), reason="set OCGP_TEST_SLURM=1"
)
CONFIG = Path("/etc/slurm/slurm.conf")  # Jobs lose SLURM_CONF, so it has to be here.


@pytest.fixture
def slurm(tmp_path_factory):
    folder = tmp_path_factory.mktemp("slurm")
    host = socket.gethostname().split(".")[0]
    settings = f"""
        ClusterName=test
        SlurmctldHost={host}(127.0.0.1)
        CommunicationParameters=NoInAddrAny,NoCtldInAddrAny
        AuthType=auth/none
        CredType=cred/none
        SlurmUser=root
        ProctrackType=proctrack/linuxproc
        TaskPlugin=task/none
        MpiDefault=none
        SelectType=select/cons_tres
        SelectTypeParameters=CR_Core_Memory
        SlurmdParameters=config_overrides
        MinJobAge=7200
        StateSaveLocation={folder}/state
        SlurmdSpoolDir={folder}/spool
        SlurmctldPidFile={folder}/slurmctld.pid
        SlurmdPidFile={folder}/slurmd.pid
        NodeName={host} NodeAddr=127.0.0.1 CPUs=2 RealMemory=4000
        PartitionName=main Nodes=ALL Default=YES State=UP
    """
    with CONFIG.open("x") as file:  # "x" fails rather than overwrite a real cluster's config.
        file.write(settings)
    daemons = []
    try:
        daemons += [subprocess.Popen([name, "-D"]) for name in ("slurmctld", "slurmd")]
        for _ in range(60):
            if "idle" in subprocess.run(["sinfo"], capture_output=True, text=True).stdout:
                break
            time.sleep(1)
        else:
            pytest.fail("The node did not come up.")
        yield
    finally:
        for daemon in daemons:
            daemon.terminate()
            daemon.wait()
        CONFIG.unlink()


def test_slurm_gives_the_local_results(slurm, tmp_path_factory):
    local = tmp_path_factory.mktemp("local")
    cluster = tmp_path_factory.mktemp("cluster")
    snakemake(local, "--cores", "2", "--configfile", QUICK)
    printed = snakemake(
        cluster,
        *("--workflow-profile", "slurm", "--configfile", QUICK),
        *("--slurm-status-command", "squeue", "--slurm-init-seconds-before-status-checks", "5"),
    )
    assert printed.count("submitted with SLURM jobid") > 30
    results = contents(cluster / "results")
    assert len(results) > 80 and results == contents(local / "results")
