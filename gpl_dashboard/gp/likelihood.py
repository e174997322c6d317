"""The slope and curvature of the log likelihood, with the signal variance profiled out.

Parameters are logarithms: each term's weight, then each rate that is not 0, then the noise ratio.
"""

import numpy as np

from gpl_dashboard.arrays import Floats, Ints
from gpl_dashboard.gp.elementary import compiled
from gpl_dashboard.gp.kernels import separation, term_row
from gpl_dashboard.gp.lapack import cholesky_inverse
from gpl_dashboard.gp.model import Model


@compiled
def _absorb(row: Floats, inverse: Floats, alpha: Floats, product: Floats) -> float:
    """For a row of a symmetric D, from the diagonal on: add its part of D α, return tr(K⁻¹D)'s."""
    trace, along, first = 0.0, 0.0, alpha[0]
    for j in range(len(row)):
        trace += row[j] * inverse[j]
        along += row[j] * alpha[j]
        product[j] += row[j] * first
    product[0] += along - row[0] * first
    return 2 * trace - row[0] * inverse[0]


@compiled
def _differentiate(
    shapes: Ints,
    rates: Floats,
    points: Floats,
    columns: Floats,
    inverse: Floats,
    alpha: Floats,
    traces: Floats,
    products: Floats,
    scratch: Floats,
) -> None:
    """tr(K⁻¹D) and D α for every derivative D of K, up to a factor each, without storing any D."""
    for i in range(len(points)):
        count, parameter = len(points) - i, len(shapes)
        values, slopes = scratch[0, :count], scratch[1, :count]
        for term, shape in enumerate(shapes):
            term_row(shape, rates[term], points[i], columns, values, slopes)
            traces[term] += _absorb(values, inverse[i, i:], alpha[i:], products[term, i:])
            for axis in range(len(columns)):
                if rates[term, axis]:
                    here, there = points[i, axis], columns[axis, i:]
                    for j in range(count):
                        values[j] = slopes[j] * separation(shape, here, there[j])
                    product = products[parameter, i:]
                    traces[parameter] += _absorb(values, inverse[i, i:], alpha[i:], product)
                    parameter += 1


def gradient_and_information(model: Model) -> tuple[Floats, Floats]:
    """The log likelihood's gradient, and the average information matrix, which stands in for minus
    its Hessian at almost no extra cost (Gilmour, Thompson and Cullis, 1995)."""
    kernel, data, alpha = model.kernel, model.data, model.coefficients
    # The upper triangle alone, as rows.
    inverse = cholesky_inverse(model.factor).T
    by_rate = (2 * kernel.weights[:, None] * kernel.rates**2)[kernel.rates > 0]
    factors = np.concatenate([kernel.weights, by_rate, [model.noise_ratio]])
    traces, products = np.zeros(len(factors)), np.zeros((len(factors), len(data)))
    points, columns = (np.array(side, float, order="C") for side in (data.points, data.points.T))
    scratch = np.empty((2, len(data)))
    _differentiate(
        kernel.shapes, kernel.rates, points, columns, inverse, alpha, traces, products, scratch
    )
    traces[-1] = np.sum(inverse.diagonal() * data.noise_weights)
    products[-1] = alpha * data.noise_weights

    # One more parameter, the log signal variance, whose derivative is K itself.
    traces = np.append(traces * factors, len(data))
    products = np.vstack([products * factors[:, None], data.standard_values])
    gradient = (products @ alpha / model.standard_signal - traces) / 2
    half = (products @ inverse - products * inverse.diagonal() / 2) @ products.T
    information = (half + half.T) / (2 * model.standard_signal)

    # How the signal variance follows the others: at its optimum, or held by the known noise.
    follows = -information[-1, :-1] / information[-1, -1]
    if model.at_known_noise:
        follows = -np.eye(len(factors))[-1]
    chain = np.column_stack([np.eye(len(factors)), follows])
    return chain @ gradient, chain @ information @ chain.T
