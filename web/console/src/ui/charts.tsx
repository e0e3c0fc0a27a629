import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { count, rough } from "../format.js";

export interface Point {
  /** Stands under the axis. */
  label: string;
  /** Says what is pointed at, where the label is too short for that. */
  caption?: string;
  /** One for each series. */
  values: number[];
}

interface ChartProps {
  title: string;
  points: Point[];
  /** The names of the series. */
  series: string[];
  height?: number;
  format?: (value: number) => string;
}

/** Where things go in a chart, in pixels. */
interface Plot {
  x: (index: number) => number;
  y: (value: number) => number;
  slot: number;
  floor: number;
  pointed?: number;
}

const margin = { left: 44, right: 6, top: 8, bottom: 22 };

/** Returns round values that enclose a range. */
function ticksOf(low: number, high: number, least: number): number[] {
  const raw = Math.max((high - low) / 4, least);
  const power = 10 ** Math.floor(Math.log10(raw));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= raw) ?? 10);
  const first = Math.floor(low / step);
  return Array.from({ length: Math.max(Math.ceil(high / step) - first, 1) + 1 }, (_, i) => (first + i) * step);
}

function useWidth() {
  const ref = useRef<HTMLDivElement>(null);
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const observer = new ResizeObserver(([entry]) => setWidth(entry?.contentRect.width ?? 0));
    if (ref.current) observer.observe(ref.current);
    return () => observer.disconnect();
  }, []);
  return [ref, width] as const;
}

/** Draws the axes, and the values at the point that the pointer or the arrow keys choose. */
function Chart(props: ChartProps & { ranks?: boolean; children: (plot: Plot) => ComponentChildren }) {
  const { title, points, series, height = 180, format = count, ranks } = props;
  const [ref, width] = useWidth();
  const [pointed, setPointed] = useState<number>();

  const values = points.flatMap((point) => point.values);
  const least = values.every(Number.isInteger) ? 1 : 0.001;
  const ticks = ticksOf(ranks ? Math.min(...values) : 0, Math.max(0, ...values), least).map((tick) => (ranks ? tick || 1 : tick));
  const low = ticks[0] ?? 0;
  const span = (ticks.at(-1) ?? 0) - low || 1;
  const floor = height - margin.bottom;
  const slot = Math.max(width - margin.left - margin.right, 0) / Math.max(points.length, 1);
  const x = (index: number) => margin.left + (index + 0.5) * slot;
  const y = (value: number) => margin.top + (floor - margin.top) * (ranks ? (value - low) / span : 1 - (value - low) / span);

  const point = (index: number) => setPointed(Math.min(Math.max(index, 0), points.length - 1));
  const stride = Math.ceil((Math.max(0, ...points.map(({ label }) => label.length)) * 8 + 28) / (slot || 1));
  const shown = pointed === undefined ? undefined : points[pointed];

  return (
    <div class="chart" ref={ref}>
      <svg
        height={height}
        role="img"
        aria-label={title}
        tabindex={0}
        onPointerMove={(event) => point(Math.floor((event.offsetX - margin.left) / slot))}
        onPointerLeave={() => setPointed(undefined)}
        onBlur={() => setPointed(undefined)}
        onKeyDown={({ key }) => {
          if (key === "ArrowLeft" || key === "ArrowRight") point((pointed ?? points.length) + (key === "ArrowLeft" ? -1 : 1));
        }}
      >
        {ticks.map((tick) => (
          <g class="tick" transform={`translate(0 ${y(tick)})`}>
            <line x1={margin.left} x2={width} />
            <text x={margin.left - 8} dy="0.35em" text-anchor="end">
              {ranks ? `#${rough(tick)}` : rough(tick)}
            </text>
          </g>
        ))}
        {points.map(
          ({ label }, i) =>
            i % stride === Math.floor(Math.min(stride, points.length) / 2 - 0.25) &&
            x(i) + label.length * 3 < width && (
              <text x={x(i)} y={height - 4} text-anchor="middle">
                {label}
              </text>
            ),
        )}
        {props.children({ x, y, slot, floor, pointed })}
      </svg>
      {shown && pointed !== undefined && (
        <div
          class="tip"
          role="status"
          style={x(pointed) > width / 2 ? { right: `${width - x(pointed) + 10}px` } : { left: `${x(pointed) + 10}px` }}
        >
          <span class="muted">{shown.caption ?? shown.label}</span>
          {shown.values.map((value, i) => (
            <span>
              <strong>{format(value)}</strong> {series[i]}
            </span>
          ))}
        </div>
      )}
      {series.length > 1 && (
        <div class="legend">
          {series.map((name, i) => (
            <span class={`series-${i}`}>{name}</span>
          ))}
        </div>
      )}
    </div>
  );
}

export function BarChart(props: ChartProps) {
  return (
    <Chart {...props}>
      {({ x, y, slot, floor, pointed }) =>
        props.points.map(({ values: [value = 0] }, i) => {
          const width = Math.min(slot * 0.78, 48);
          // A few among millions must still show.
          const height = value > 0 ? Math.max(floor - y(value), 1.5) : 0;
          return (
            <rect
              class={i === pointed ? "bar pointed" : "bar"}
              x={x(i) - width / 2}
              y={floor - height}
              width={width}
              height={height}
              rx={2}
            />
          );
        })
      }
    </Chart>
  );
}

/** With `ranks`, the least value is at the top. */
export function LineChart(props: ChartProps & { ranks?: boolean }) {
  const { points, series } = props;
  return (
    <Chart {...props}>
      {({ x, y, floor, pointed = points.length - 1 }) =>
        points.length > 0 &&
        series.map((_, s) => {
          const line = points.map(({ values }, i) => `${x(i)},${y(values[s] ?? 0)}`).join(" ");
          return (
            <g class={`series-${s}`}>
              <polygon class="area" points={`${x(0)},${floor} ${line} ${x(points.length - 1)},${floor}`} />
              <polyline class="line" points={line} />
              <circle class="dot" cx={x(pointed)} cy={y(points[pointed]?.values[s] ?? 0)} r={4} />
            </g>
          );
        })
      }
    </Chart>
  );
}
