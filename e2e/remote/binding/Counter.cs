internal sealed class Counter
{
    private int count;

    public void Add()
    {
        count++;
    }
}
