using System;
using System.Collections.Generic;

namespace Sensors;

public abstract record Summary;

public sealed record Empty : Summary;

public sealed record Measured(int Least, int Greatest, int Mean) : Summary;

public static class Stats
{
    public static Summary Summarize(IReadOnlyList<int> readings)
    {
        if (readings.Count == 0)
        {
            return new Empty();
        }
        var (least, greatest) = (readings[0], readings[0]);
        long sum = 0;
        foreach (var reading in readings)
        {
            least = Math.Min(least, reading);
            greatest = Math.Max(greatest, reading);
            sum += reading;
        }
        // `/` rounds toward zero.
        var mean = sum / readings.Count - (sum % readings.Count < 0 ? 1 : 0);
        return new Measured(least, greatest, (int)mean);
    }
}
