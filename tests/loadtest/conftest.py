import contextlib

import pytest

from tests.loadtest.tampering_proxy import TamperingProxy
from tests.loadtest.trial import Trial


@pytest.fixture
async def proxy(server):
    async with TamperingProxy(server) as tampering:
        yield tampering


@pytest.fixture
async def begin(proxy):
    """`begin(**plan)` starts one game through the proxy, unless the plan or `urls` says otherwise."""
    async with contextlib.AsyncExitStack() as stack:

        def start(urls=None, **options):
            trial = Trial(urls or [proxy.url], **options)
            stack.push_async_callback(trial.close)
            return trial

        yield start
