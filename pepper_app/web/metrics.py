"""The application's counts and faults, for Prometheus."""

from collections.abc import Iterator
from dataclasses import dataclass

from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric
from prometheus_client.registry import Collector

from pepper_app.health.watch import FAULTS
from pepper_app.web.shop import Shop


@dataclass(frozen=True)
class ShopMetrics(Collector):
    shop: Shop

    def collect(self) -> Iterator[Metric]:
        view = self.shop.view
        for name, count in self.shop.counts.items():
            yield CounterMetricFamily(f"pepper_{name}", f"The {name.replace('_', ' ')} since the start", count)
        yield GaugeMetricFamily("pepper_paused", "Whether joint attention is paused", bool(view.pauses))
        yield GaugeMetricFamily("pepper_resting", "Whether the robot is at rest", "resting" in view.pauses)
        faults = GaugeMetricFamily("pepper_fault", "Whether a fault is present", labels=["fault"])
        for name in FAULTS:
            faults.add_metric([name], name in view.problems)
        yield faults
