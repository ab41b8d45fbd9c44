using System.Threading.Tasks;

var counter = new Counter();
Parallel.For(1, 3, counter.Add);
RulesFormal.Recorder.Complete();

internal sealed class Counter
{
    private readonly object gate = new();
    private int count;

    public void Add(int worker)
    {
        lock (gate)
        {
            var next = count + 1;
            count = next;
        }
    }
}
