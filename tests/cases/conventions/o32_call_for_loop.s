# The loop goes round by `jal`, where `j` was meant.
main:   li    $a0, 3
        jal   sum
        li    $v0, 10
        syscall
sum:    li    $v0, 0
loop:   beqz  $a0, done
        addu  $v0, $v0, $a0
        addiu $a0, $a0, -1
        jal   loop
done:   jr    $ra
