# tests with a single =.
def labelKMeans(means, meansLabels, data, distFunc):
    answer = []
    for p in data:
        d = [distFunc(p, c) for c in means]
        for j in range(len(d)):
            if d[j] = min(d):
                answer.append(meansLabels[j])
                break
    return answer
