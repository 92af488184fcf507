"""The application's counts and faults, for Prometheus."""

from collections.abc import Iterator
from dataclasses import dataclass

from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from pepper_app.shop.shop import Shop
from pepper_app.shop.watchdog import FAULTS


@dataclass(frozen=True)
class ShopMetrics(Collector):
    shop: Shop

    def collect(self) -> Iterator[Metric]:
        for name, count in self.shop.counts.items():
            yield CounterMetricFamily(f"pepper_{name}", f"The {name.replace('_', ' ')} since the start", count)
        yield GaugeMetricFamily("pepper_paused", "Whether joint attention is paused", self.shop.panel.controls.paused)
        faults = GaugeMetricFamily("pepper_fault", "Whether a fault is present", labels=["fault"])
        for name in FAULTS:
            faults.add_metric([name], name in self.shop.watchdog.problems)
        yield faults
