groups:
  - name: pepper
    rules:
      - alert: PepperUnreachable
        expr: up{job="pepper"} == 0
        for: 15m
        annotations:
          summary: "The robot in {{ $labels.shop }} does not answer, or has another secret."
      - alert: PepperFault
        expr: pepper_fault == 1
        for: 5m
        annotations:
          summary: "The robot in {{ $labels.shop }} has the fault '{{ $labels.fault }}'. Its staff page says what to do."
      - alert: PepperLeftPaused
        expr: pepper_paused == 1 and pepper_resting == 0
        for: 3h
        annotations:
          summary: "The robot in {{ $labels.shop }} has been paused for three hours."
      - alert: PepperSeesNobody
        expr: increase(pepper_visits_total[3d]) == 0 and pepper_visits_total offset 3d
        annotations:
          summary: "The robot in {{ $labels.shop }} has counted no visit in three days."
