package columnar

import "slices"

// predictor predicts the next values of a table's rows, identically for the encoder and the decoder. It operates on a
// row's cells: the value of each column, followed by the latest change of each steady column.
type predictor struct {
	columnCount   int
	steadyColumns []int
	deltaPairs    []deltaPair
}

// deltaPair holds two column indices: target is predicted to change by the new value of source.
type deltaPair struct{ target, source int }

func newPredictor(columns []Column) predictor {
	p := predictor{columnCount: len(columns)}
	for i, column := range columns {
		source := findColumn(columns, column.DeltaColumn)
		if column.DeltaColumn != "" && source >= 0 {
			p.deltaPairs = append(p.deltaPairs, deltaPair{target: i, source: source})
		} else if column.IsSteady {
			p.steadyColumns = append(p.steadyColumns, i)
		}
	}
	return p
}

// findColumn returns the index of the column with the given name, or -1.
func findColumn(columns []Column, name string) int {
	return slices.IndexFunc(columns, func(c Column) bool { return c.Name == name })
}

// newCells returns the cells of a new row with the given column values.
func (p *predictor) newCells(values []int64) []int64 {
	cells := make([]int64, p.columnCount+len(p.steadyColumns))
	copy(cells, values)
	return cells
}

// canPredictChange reports whether any column has a prediction other than "unchanged".
func (p *predictor) canPredictChange() bool { return len(p.deltaPairs)+len(p.steadyColumns) > 0 }

// isChangePredicted reports whether the row with these cells is predicted to change in the next frame.
func (p *predictor) isChangePredicted(cells []int64) bool {
	for _, pair := range p.deltaPairs {
		if cells[pair.source] != 0 {
			return true
		}
	}
	return hasNonZero(cells[p.columnCount:])
}

func hasNonZero(values []int64) bool {
	return slices.ContainsFunc(values, func(value int64) bool { return value != 0 })
}

// computeResidualsAndAdvance writes the difference between values and their prediction to residuals, and advances cells
// to values. It is the inverse of applyPredictionAndResiduals.
func (p *predictor) computeResidualsAndAdvance(cells, values, residuals []int64) {
	for i, value := range values {
		residuals[i] = value - cells[i]
		cells[i] = value
	}
	for _, pair := range p.deltaPairs {
		residuals[pair.target] -= values[pair.source]
	}
	for i, column := range p.steadyColumns {
		change := residuals[column]
		residuals[column] -= cells[p.columnCount+i]
		cells[p.columnCount+i] = change
	}
}

// applyPredictionAndResiduals advances cells by one frame. A nil residuals means that the prediction was exact.
func (p *predictor) applyPredictionAndResiduals(cells, residuals []int64) {
	for i, residual := range residuals {
		cells[i] += residual
	}
	for _, pair := range p.deltaPairs {
		cells[pair.target] += cells[pair.source]
	}
	for i, column := range p.steadyColumns {
		latestChange := &cells[p.columnCount+i]
		cells[column] += *latestChange
		if residuals != nil {
			*latestChange += residuals[column]
		}
	}
}
